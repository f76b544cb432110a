"""The Memory page and its search as the notes grow, and an import beside the bare embedding of its lines."""

import re
from collections.abc import Callable
from itertools import cycle, islice
from typing import Any

import requests

from benchmarks.timing import report, side_by_side
from language.embedder import embed
from tests.support.server import Client, Server
from training import material

PAGE = "/settings/memory/"
SEARCHES = ["sourdough", "li", "what I do on weekends", "Greta Lisbon", "music", "quarterly taxation", "my", "ch"]
PASSWORD = "a passphrase for the benchmark"


class Browser:
    """A person with so many notes, signed in."""

    def __init__(self, server: Server, count: int) -> None:
        self.url, self.session = f"http://127.0.0.1:{server.port}", requests.Session()
        self.session.trust_env = False
        link, token = re.findall(r"http\S+|rmb_\S+", server.run("adduser", f"{count}@example.org", "--token").stdout)
        self.person = Client(server.port, token)
        self.person.ok("PATCH", "settings/", {"include_sensitive": True})
        self.person.load(material.notes(count))
        self.post(self.session.get(link).url, password1=PASSWORD, password2=PASSWORD)

    def post(self, url: str, **form: str) -> None:
        headers = {"X-CSRFToken": str(self.session.cookies["remembrancer_csrf"])}
        self.session.post(url, form, headers=headers).raise_for_status()

    def open(self, _: object) -> None:
        if b"notes used" not in self.session.get(self.url + PAGE).content:
            raise RuntimeError("The Memory page lists no notes.")

    def search(self, words: str) -> None:
        self.post(f"{self.url}{PAGE}list/", q=words)


def run(server: Server) -> None:
    browsers = {f"{count:,} notes": Browser(server, count) for count in (300, 10_000)}
    report("The Memory page", side_by_side(range(100), {name: browser.open for name, browser in browsers.items()}))
    searches = islice(cycle(SEARCHES), 165)
    report("Its search", side_by_side(searches, {name: browser.search for name, browser in browsers.items()}))

    person, lines = server.person(), material.notes(200 * 11, seed=3)
    person.ok("PATCH", "settings/", {"include_sensitive": True})
    calls: dict[str, Callable[[list[str]], Any]] = {
        "Bare embedding": lambda batch: [embed(line) for line in batch],
        "Import over HTTP": person.load,
    }
    batches = [lines[start : start + 200] for start in range(0, len(lines), 200)]
    report("200 lines", side_by_side(batches, calls, warm_up=1))
