from accounts.models import AuditEntry
from tests.support.cast import Caller


def test_an_owner_changes_the_installations_settings_and_the_log_says_so(owner):
    expected = {"memory_enabled": True, "allow_outside_models": True, "note_limit": 300, "open_sign_up": False}
    assert owner.ok("GET", "org/").items() >= expected.items()
    assert owner.ok("PATCH", "org/", {"note_limit": 10_000, "memory_enabled": True})["note_limit"] == 10_000
    assert list(AuditEntry.objects.values_list("owner", "action")) == [("owner@example.org", "Set note limit to 10000")]


def test_the_note_limit_is_from_1_to_10000(owner):
    for limit in (0, 10_001, None, "300", 1.5):
        assert owner.refused("PATCH", "org/", {"note_limit": limit}) == "invalid"


def test_only_an_owners_full_and_untied_token_may(owner, ada):
    for caller in (ada, Caller(owner.person, scope="chat"), Caller(owner.person, project_id=owner.project())):
        assert caller.refused("GET", "org/") == caller.refused("PATCH", "org/", {"note_limit": 1}) == "forbidden"
