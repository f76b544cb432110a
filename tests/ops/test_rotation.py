"""An interrupted change of key, stopped at each of its steps in turn."""

import itertools

import pytest
from django.core.management import call_command

from core import key_files, master_key
from memory import index_cache
from ops import integrity, key_rotation


class Interrupted(BaseException):
    pass


@pytest.fixture
def key_file(tmp_path, monkeypatch):
    before = master_key.current()
    key_files.write(path := tmp_path / "master.key", before.value)
    master_key.use(key_files.from_file(path))
    monkeypatch.setattr(key_rotation, "SETTLE_SECONDS", 0)
    monkeypatch.setattr(key_rotation, "BATCH", 1)
    yield path
    master_key.use(before)


def stopping_at(step, steps, function):
    def counted(*args):
        if next(steps) == step:
            raise Interrupted
        return function(*args)

    return counted


def test_wherever_it_stops_the_key_file_opens_everything_and_a_second_run_finishes(
    key_file, ada, stranger, monkeypatch
):
    ada.add("My kayak is called Juniper")
    for step in itertools.count():
        old, steps = key_file.read_text(), itertools.count()
        with monkeypatch.context() as patch:
            patch.setattr(key_files, "write", stopping_at(step, steps, key_files.write))
            patch.setattr(master_key, "can_decrypt", stopping_at(step, steps, master_key.can_decrypt))
            try:
                call_command("rotate-key")
                break
            except Interrupted:
                pass
        master_key.use(key_files.from_file(key_file))  # as after a restart
        index_cache.drop(ada.person.pk)
        assert ada.texts() == ["My kayak is called Juniper"]
        assert integrity.find() == []
        call_command("rotate-key")
        assert len(key_file.read_text().split()) == 1
        assert key_file.read_text() != old
    assert step > 10


def test_a_running_server_ignores_a_key_file_that_does_not_open_the_data(key_file, ada):
    right = master_key.current().parts
    key_files.write(key_file, key_files.generate())
    assert master_key.can_decrypt(right, master_key.wrap("an API key"))
