import signal

import pytest

from tests.support.server import LOCAL, running


@pytest.mark.own_servers
def test_learning_survives_a_killed_server():
    with running() as server:
        person = server.person("--owner")
        person.ok("PATCH", "org/", {"learn_when": "turn"})
        chat = person.ok("POST", "chats/", {})["id"]
        person.ok("POST", f"chats/{chat}/turns/", {"message": "I live in Turin", "model": LOCAL})
        server.stop(signal.SIGKILL)
        server.start()
        person.settle(120)
        assert [note["text"] for note in person.ok("GET", "notes/")["results"]] == ["I live in Turin"]
