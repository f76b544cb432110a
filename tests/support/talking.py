import json
import time

from accounts.models import SharedApp


def user(text):
    return {"role": "user", "content": text}


def assistant(text="Here is my answer."):
    return {"role": "assistant", "content": text}


def eventually(holds):
    deadline = time.monotonic() + 20
    while not holds():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)


class Talker:
    """A chat app that calls the gateway."""

    def __init__(self, client, upstream, key, headers):
        self.client, self.upstream = client, upstream
        self.headers = {"Authorization": f"Bearer {key}", **_named(headers)}

    def post(self, *messages, headers=None, **fields):
        body = {"model": "scripted", "messages": [user(m) if isinstance(m, str) else m for m in messages], **fields}
        return self.client.post("/v1/chat/completions", json=body, headers=self.headers | _named(headers or {}))

    def say(self, *messages, stream=False, **headers):
        """All that the model was given, as one text."""
        self.last = self.post(*messages, headers=headers, stream=stream)
        assert self.last.status_code == 200, self.last.text
        return json.dumps(self.given, ensure_ascii=False)

    @property
    def given(self):
        return self.upstream.completions[-1].body["messages"]

    @property
    def chat(self):
        return self.last.headers["X-Remembrancer-Chat"]

    @property
    def memory(self):
        return self.last.headers["X-Remembrancer-Memory"]


def _named(headers):
    return {name.replace("_", "-"): value for name, value in headers.items()}


def choose(caller, *ticks):
    return caller.signed_in().post(f"/settings/apps/{SharedApp.objects.get().pk}/", dict.fromkeys(ticks, "on"))
