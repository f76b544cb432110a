from playwright.sync_api import expect

from accounts.models import Installation
from tests.support.looks import assert_usable
from tests.support.model_server import Reply

PAGE = "/console/learning/"
SETTINGS = {
    "learn_when": "turn",
    "learning_model": "scripted",
    "learning_focus": "legal",
    "learning_guidance": "Note <b>courts</b>.",
}


def test_an_owner_sets_up_learning(owner, connect, browse):
    connect()
    page = browse(owner, PAGE)
    page.get_by_label("When to learn").select_option(label="After each turn")
    page.get_by_label("Learner").select_option(label="scripted (on your machines)")
    page.get_by_label("Focus").select_option(label="Legal")
    page.get_by_label("Your guidance").fill("Note <b>courts</b>.")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert owner.ok("GET", "org/").items() >= SETTINGS.items()
    assert_usable(page)


def test_the_page_says_when_the_model_is_failing(owner, ada, connect, later):
    connect().usual = Reply(status=429, headers={"retry-after": "300"})
    owner.ok("PATCH", "org/", SETTINGS)
    ada.turn("I live in Turin")
    later()
    text = owner.signed_in().get(PAGE).text
    assert "1 message is waiting" in text
    assert "The model has failed for 1 chat " in text
    assert "Turin" not in text


def test_the_page_says_when_the_model_is_gone(owner):
    Installation.objects.update(learning_model="departed")
    assert "departed (no longer connected" in owner.signed_in().get(PAGE).text


def test_a_member_cannot_change_learning(ada):
    assert ada.signed_in().post(PAGE, SETTINGS).status_code == 403
    assert Installation.current().learn_when == "idle"
