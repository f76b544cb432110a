"""An interrupted change of key, stopped at each of its steps in turn."""

import itertools

import pytest
from django.conf import settings
from django.core.management import call_command

from accounts import wrapping
from config import keys
from config.operations import damage, rotation
from memory import indexes


class Interrupted(BaseException):
    pass


@pytest.fixture
def key_file(tmp_path, monkeypatch):
    before = settings.MASTER_KEY
    keys.write(path := tmp_path / "master.key", before.value)
    wrapping.use(keys.from_file(path))
    monkeypatch.setattr(rotation, "SETTLE_SECONDS", 0)
    monkeypatch.setattr(rotation, "BATCH", 1)
    yield path
    wrapping.use(before)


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
            patch.setattr(keys, "write", stopping_at(step, steps, keys.write))
            patch.setattr(wrapping, "opens", stopping_at(step, steps, wrapping.opens))
            try:
                call_command("rotate-key")
                break
            except Interrupted:
                pass
        wrapping.use(keys.from_file(key_file))  # as after a restart
        indexes.drop(ada.person.pk)
        assert ada.texts() == ["My kayak is called Juniper"]
        assert list(damage.find()) == []
        call_command("rotate-key")
        assert len(key_file.read_text().split()) == 1
        assert key_file.read_text() != old
    assert step > 10


def test_a_running_server_ignores_a_key_file_that_does_not_open_the_data(key_file, ada):
    right = settings.MASTER_KEY.parts
    keys.write(key_file, keys.generate())
    assert wrapping.opens(right, wrapping.wrap("an API key"))
