"""A chat belongs to its token, shared app or import by key. A name grants nothing."""

import pytest

from accounts.models import SharedApp, Token
from chats.models import Chat, Message
from tests.support.cast import Caller
from tests.support.talking import choose
from tests.transfer.test_conversations import CHATS, upload

ADA = {"X_User_Email": "ada@example.org"}


def listed(caller):
    return [chat["id"] for chat in caller.ok("GET", "chats/")["results"]]


def test_a_chat_token_reaches_only_the_chats_that_it_started(ada):
    app, namesake = (Caller(ada.person, "Small app", scope="chat") for _ in range(2))
    own, others = app.chat(), [ada.chat(), namesake.chat()]
    assert listed(app) == [own]
    for other in others:
        for method, ending in (("GET", ""), ("DELETE", ""), ("GET", "memory/")):
            assert app.refused(method, f"chats/{other}/{ending}") == "not_found"


def test_a_token_named_like_an_import_does_not_read_it(ada, work):
    ada.ok("PATCH", "settings/", {"search_past_chats": True})
    upload(ada, CHATS)
    work()
    imported = ada.ok("GET", "chats/")["results"][0]
    namesake = Caller(ada.person, imported["app"], scope="chat")
    assert (imported["app"], listed(namesake)) == ("Claude", [])
    assert namesake.refused("GET", f"chats/{imported['id']}/") == "not_found"


def test_a_new_token_inherits_nothing_from_a_revoked_namesake(ada, talk):
    old = talk(Caller(ada.person, "Phone", scope="chat").token)
    old.say("Hello", X_Chat_Id="one")
    ada.signed_in().post(f"/settings/tokens/{Token.objects.get(scope='chat').pk}/revoke/")
    new = Caller(ada.person, "Phone", scope="chat")
    assert listed(new) == []
    (again := talk(new.token)).say("Hello", X_Chat_Id="one")
    assert again.chat != old.chat
    assert [chat["app"] for chat in ada.ok("GET", "chats/")["results"]] == ["Phone", "Phone"]


def test_a_token_named_like_a_shared_app_neither_reads_it_nor_consents_for_it(ada, shared):
    app = shared()
    choose(ada, "allowed", "learns")
    app.say("I work as a roofer.", **ADA)
    assert listed(Caller(ada.person, "Office chat", scope="chat")) == []
    Token.objects.exclude(shared_app=None).update(learns=False)  # as if the message had come a moment later
    ada.ok("POST", f"chats/{app.chat}/learn/")
    assert ada.texts() == ["My oven shows Celsius"]


@pytest.mark.parametrize("ending", ["removed", "disallowed", "stopped from learning", "allowed again", None])
def test_a_waiting_message_is_learned_only_while_its_shared_app_has_consent(ending, owner, ada, shared):
    app = shared()
    choose(ada, "allowed", "learns")
    app.say("I work as a roofer.", **ADA)
    if ending == "removed":
        owner.signed_in().post(f"/console/apps/{SharedApp.objects.get().pk}/remove/", {"confirm": "DELETE"})
    elif ending:
        choose(ada, *["allowed"] * (ending == "stopped from learning"))
    if ending == "allowed again":
        choose(ada, "allowed", "learns")
    assert Message.objects.exclude(sealed_content=b"").exists() == (ending is None)
    ada.ok("POST", f"chats/{app.chat}/learn/")
    assert ("I work as a roofer" in ada.texts()) == (ending is None)


def test_a_shared_app_that_is_allowed_again_goes_on_with_its_chats(ada, shared):
    app = shared()
    for _ in range(2):
        choose(ada, "allowed")
        app.say("Hello", X_Chat_Id="one", **ADA)
        choose(ada)
    assert Chat.objects.count() == 1


def test_what_a_revoked_token_sent_is_not_learned(ada):
    app = Caller(ada.person, "Phone", scope="chat")
    app.turn("I work as a roofer.", chat := app.chat())
    ada.signed_in().post(f"/settings/tokens/{Token.objects.get(scope='chat').pk}/revoke/")
    ada.ok("POST", f"chats/{chat}/learn/")
    assert ada.texts() == []
