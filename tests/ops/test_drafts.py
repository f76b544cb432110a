"""An interrupted backup or restore leaves no copy of the database."""

import signal
import subprocess
from contextlib import contextmanager, suppress

import pytest

from tests.ops.test_secrecy import Remains
from tests.support.operations import batch, contents, sql, succeeds
from tests.support.scaled import wait_for
from tests.support.server import COMMAND, Client, Server

pytestmark = pytest.mark.own_servers


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A backup with one person's notes, its key and their token."""
    server = Server(folder := tmp_path_factory.mktemp("source"))
    server.start()
    try:
        ada = server.person()
        ada.ok("POST", "import/", batch(1))
        succeeds(server, "backup", folder / "all.backup")
    finally:
        server.stop()
    return ["restore", folder / "all.backup", "--key", server.home / "master.key"], ada.token


def drafts(*folders):
    return {path for folder in folders for path in folder.glob(".remembrancer-*")}


@contextmanager
def paused(server, folder, *arguments):
    """Run a command until it has a draft in the folder."""
    before = drafts(folder)

    def has_draft():
        assert process.poll() is None, process.stderr.read()
        with suppress(FileNotFoundError):
            return any((draft / "draft.sqlite3").stat().st_size > 100_000 for draft in drafts(folder) - before)

    def with_default_signals():
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    command = [COMMAND, *map(str, arguments)]
    with subprocess.Popen(command, env=server.env, stderr=subprocess.PIPE, preexec_fn=with_default_signals) as process:
        try:
            wait_for(has_draft, pause=0.001)
            process.send_signal(signal.SIGSTOP)
            yield process
        finally:
            process.kill()


def kill(server, folder, *arguments):
    with paused(server, folder, *arguments):
        pass
    assert drafts(folder)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT], ids=lambda number: number.name)
def test_a_command_that_is_told_to_stop_cleans_up(install, source, tmp_path, number):
    server, (restore, _) = install(), source

    def interrupt(folder, *arguments):
        with paused(server, folder, *arguments) as process:
            process.send_signal(number)
            process.send_signal(signal.SIGCONT)
            assert process.wait(60) == -number
            assert b"Traceback" not in process.stderr.read()
        assert not drafts(server.home, tmp_path)

    interrupt(server.home, *restore)
    succeeds(server, *restore)
    interrupt(tmp_path, "backup", tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_after_killed_commands_and_an_erasure_no_file_holds_a_note_or_its_key(install, engine, source, tmp_path):
    (destination := tmp_path / "backups").mkdir()
    (temporary := tmp_path / "tmp").mkdir()
    server, (restore, token) = install(TMPDIR=str(temporary), **engine), source
    kill(server, server.home, *restore)
    succeeds(server, *restore)  # The next command removes the draft.
    assert not drafts(server.home)
    remains = Remains(server, server.home)

    kill(server, destination, "backup", destination)
    server.start()  # So does the next start.
    assert not drafts(server.home, destination)

    with paused(server, destination, "backup", destination):
        live = drafts(destination)
        succeeds(server, "doctor")
        assert drafts(destination) == live
        assert engine or remains.notes(b"".join(contents(destination).values()))
    Client(server.port, token).ok("POST", "erase/", {"confirm": "DELETE", "scope": "all"})
    wait_for(lambda: not drafts(server.home, destination), pause=0.3)  # So does the worker.
    wait_for(lambda: engine or not sql(server, "SELECT 1 FROM core_pendingrewrite WHERE reason = 3"), pause=0.3)
    raw = b"".join(contents(server.home, tmp_path).values())
    assert (remains.notes(raw), remains.old_keys(raw)) == (set(), set())


def test_unrecorded_drafts_are_removed_and_other_files_are_kept(install, source, tmp_path):
    server = install()
    succeeds(server, *source[0])
    left = [".remembrancer-a1b2_c3d/draft.sqlite3", ".remembrancer-a1b2_c3d/draft.sqlite3-journal"]
    keys = [".master.key.x8_k2m0q", ".secret.key.0abc_def", ".retired-20270104-020000.key.abcd1234"]
    kept = [".remembrancer-personal/master.key", ".remembrancer-old/draft.sqlite3", ".master.key.bak"]
    for folder, names in ((server.home, left + keys + kept), (tmp_path, left + kept)):
        for name in names:
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_text("x")
    succeeds(server, "backup", tmp_path)
    for folder in (server.home, tmp_path):
        assert [name for name in left + keys + kept if (folder / name).exists()] == kept
        assert not (folder / left[0]).parent.exists()


def test_restore_leaves_nothing_beside_another_installations_database(install, source):
    first, second = install(), install()
    succeeds(first, *source[0])
    before = contents(first.home)
    succeeds(second, "restore", first.home / "remembrancer.sqlite3", "--key", first.home / "master.key")
    assert contents(first.home) == before
