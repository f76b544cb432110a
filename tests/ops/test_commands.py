"""The list of commands, and doctor's warnings about erasure."""

import re

import pytest

from tests.support.operations import ROOT, sql, succeeds

pytestmark = pytest.mark.own_servers


@pytest.mark.parametrize("arguments", [[], ["--help"], ["help"]])
def test_help_lists_the_products_commands_first_each_with_a_line(install, arguments):
    server = install()
    ours, _, djangos = succeeds(server, *arguments).partition("Django's commands")
    commands = {path.stem for path in ROOT.glob("*/management/commands/[a-z]*.py")}
    assert set(re.findall(r"^  (\S+) +\w.+$", ours, re.MULTILINE)) == commands
    assert "migrate" in djangos
    assert not server.home.exists()


def test_doctor_warns_of_an_erasure_that_has_waited_ten_minutes(install):
    server = install()
    server.person()
    add = """INSERT INTO core_pendingrewrite ("table", reason, requested_at) VALUES ('{}', {}, datetime('now', '{}'))"""
    for row in (("memory_memory", 3, "-5 minutes"), ("memory_memory", 2, "-1 day"), ("memory_note", 3, "-1 day")):
        sql(server, add.format(*row))
    assert "Erasure" not in succeeds(server, "doctor")
    sql(server, add.format("memory_memory", 3, "-11 minutes"))
    assert re.search("warning Erasure: .* memory_memory", succeeds(server, "doctor"))


def test_doctor_warns_of_an_old_sqlite_file_and_of_missing_rights_until_its_fixes_are_applied(install, on_postgres):
    server, superuser = install(), install(**on_postgres())
    server.person()
    url = superuser.env["DATABASE_URL"]
    sql(superuser, "CREATE ROLE modest LOGIN PASSWORD 'modest'; GRANT ALL ON SCHEMA public TO modest")
    server.env["DATABASE_URL"] = re.sub("//.*@", "//modest:modest@", url)
    server.person()
    report = succeeds(server, "doctor")
    assert "remembrancer.sqlite3 is still there" in report
    sql(superuser, re.search("GRANT pg_checkpoint.*", report)[0])
    (server.home / "remembrancer.sqlite3").unlink()
    assert not re.search("Erasure|Copies", succeeds(server, "doctor"))
