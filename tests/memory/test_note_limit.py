from concurrent.futures import ThreadPoolExecutor

from tests.support.server import Client
from tests.support.states import KAYAK, OVEN, ROWING, change_plan, given, learn

CHESS = "I play chess by post"


def test_the_limit_is_the_plans_or_else_the_owners(ada, owner):
    assert ada.ok("GET", "settings/")["note_limit"] == 300
    owner.ok("PATCH", "org/", {"note_limit": 1})
    ada.add(OVEN, project=ada.project())
    assert ada.refused("POST", "notes/", {"text": ROWING}) == "limit_reached"
    change_plan(note_limit=2)
    ada.add(ROWING)
    assert ada.refused("POST", "notes/", {"text": KAYAK}) == "limit_reached"


def test_the_least_used_and_then_the_least_sure_learned_note_makes_room(ada, owner):
    learn(ada, OVEN, confidence=0.5)
    given(ada)
    learn(ada, ROWING, confidence=0.9)
    learn(ada, KAYAK, confidence=0.6)
    owner.ok("PATCH", "org/", {"note_limit": 3})
    ada.add(CHESS)
    assert ada.texts() == [CHESS, ROWING, OVEN]
    assert "1 learned note went" in ada.signed_in().get("/settings/memory/").text


def test_a_note_that_was_written_edited_imported_or_pinned_never_makes_room(ada, owner):
    ada.ok("PATCH", f"notes/{learn(ada, OVEN)}/", {"pinned": True})
    ada.ok("PATCH", f"notes/{learn(ada, 'I row')}/", {"text": ROWING})
    ada.ok("POST", "import/", {"text": KAYAK})
    learn(ada, CHESS)
    ada.add(CHESS)
    owner.ok("PATCH", "org/", {"note_limit": 4})
    assert ada.refused("POST", "notes/", {"text": "I grow tomatoes"}) == "limit_reached"
    assert len(ada.texts()) == 4


def test_an_import_that_does_not_fit_is_refused_and_drops_nothing(ada, owner):
    learn(ada, OVEN)
    owner.ok("PATCH", "org/", {"note_limit": 2})
    assert ada.refused("POST", "import/", {"text": f"{ROWING}\n{KAYAK}"}) == "limit_reached"
    assert ada.ok("POST", "import/", {"text": f"{ROWING}\n{OVEN}"}).items() >= {"added": 1, "skipped": 1}.items()


def test_lowering_the_limit_deletes_nothing_and_leaves_edits_open(ada, owner):
    notes = [learn(ada, text) for text in (OVEN, ROWING, KAYAK)]
    owner.ok("PATCH", "org/", {"note_limit": 1})
    ada.ok("PATCH", f"notes/{notes[0]}/", {"text": CHESS})
    assert len(ada.texts()) == 3


def test_writes_at_the_same_moment_do_not_pass_the_limit(ada, owner, live, web_server):
    owner.ok("PATCH", "org/", {"note_limit": 3})

    def save(text):
        return Client(web_server, ada.token).send("POST", "notes/", {"text": text})[0]

    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(save, [OVEN, ROWING, KAYAK, CHESS, "I grow tomatoes", "Use metric units"]))
    assert sorted(statuses) == [201] * 3 + [400] * 3
    assert len(ada.texts()) == 3
