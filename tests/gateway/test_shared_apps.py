import time

import jwt
import pytest
from allauth.account.models import EmailAddress

from accounts.models import Person, SharedApp
from chats.models import Chat, Message
from tests.support.talking import choose

SECRET = "a signing secret of more than 32 characters"
ADA = {"X_User_Email": "Ada@example.org"}


def signed(secret=SECRET, algorithm="HS256", **claims):
    claims = {"sub": "1", "email": "ada@example.org", "iss": "open-webui", "exp": time.time() + 300} | claims
    return jwt.encode(claims, secret, algorithm)


def test_memory_works_only_while_the_person_allows_the_app(shared, ada):
    app = shared()
    assert "Celsius" not in app.say("Hello", **ADA)
    assert (app.memory, Chat.objects.count()) == ("guest", 0)
    choose(ada, "allowed")
    assert "Celsius" in app.say("Hello", **ADA)
    assert "Celsius" in app.say("Hello", X_OpenWebUI_User_Email="ada@example.org")
    assert {chat["app"] for chat in ada.ok("GET", "chats/")["results"]} == {"Office chat"}
    choose(ada)
    assert "Celsius" not in app.say("Hello", **ADA)


@pytest.mark.parametrize("address", ["", "{{LIBRECHAT_USER_EMAIL}}", "stranger@example.org", "nobody@example.org"])
def test_anyone_else_chats_with_no_memory(shared, ada, stranger, address):
    app = shared()
    choose(ada, "allowed")
    given = app.say("Remember that I drive a van.", X_User_Email=address)
    assert "Celsius" not in given
    assert "was not saved" in given
    assert Chat.objects.count() == 0


def test_learning_is_a_second_tick(shared, ada):
    app = shared()
    choose(ada, "allowed")
    app.say("Remember that I drive a van. I also teach maths.", **ADA)
    assert "I drive a van." in ada.texts()
    assert not Message.objects.exclude(sealed_content=b"").exists()
    choose(ada, "allowed", "learns")
    app.say("I teach maths.", **ADA)
    assert Message.objects.filter(learning__isnull=False).count() == 1


def test_two_people_with_one_chat_id_stay_apart(shared, ada, stranger):
    app = shared()
    for person in (ada, stranger):
        choose(person, "allowed")
    app.say("Hello", X_Chat_Id="one", **ADA)
    assert "Celsius" not in app.say("Hello", X_Chat_Id="one", X_User_Email="stranger@example.org")
    assert Chat.objects.count() == 2


def test_with_a_signing_secret_only_a_sound_token_names_a_person(shared, ada):
    app = shared(signing_secret=SECRET)
    choose(ada, "allowed")
    assert "Celsius" in app.say("Hello", X_OpenWebUI_User_Jwt=signed())
    for token in (
        signed("x" * 40),
        signed(exp=time.time() - 300),
        signed(iss="other"),
        signed(None, "none"),
        "junk",
        "",
    ):
        assert "Celsius" not in app.say("Hello", X_OpenWebUI_User_Jwt=token, **ADA)


def test_the_key_can_chat_and_nothing_more(shared, ada):
    app = shared()
    choose(ada, "allowed")
    headers = app.headers | {"X-User-Email": "ada@example.org"}
    assert app.client.get("/v1/models", headers=headers).status_code == 200
    assert app.client.get("/api/v1/notes/", headers=headers).status_code == 401
    own = ada.chat()
    app.say("Hello", X_Chat_Id=own, **ADA)
    assert app.chat != own


def test_suspending_a_person_or_removing_the_app_closes_the_door(shared, ada, owner):
    app = shared()
    choose(ada, "allowed")
    Person.objects.filter(pk=ada.person.pk).update(is_active=False)
    assert app.post("Hello", headers=ADA).status_code == 403
    owner.signed_in().post(f"/console/apps/{SharedApp.objects.get().pk}/remove/", {"confirm": "DELETE"})
    assert app.post("Hello").status_code == 401


def test_an_unconfirmed_address_cannot_allow_an_app(shared, ada, owner):
    app = shared()
    address = EmailAddress.objects.filter(user=ada.person)
    address.update(verified=False)
    assert choose(ada, "allowed").status_code == 400
    owner.signed_in().post(f"/console/apps/addresses/{address.get().pk}/confirm/")
    choose(ada, "allowed")
    assert "Celsius" in app.say("Hello", **ADA)
