"""Every other page, call, tool, job and command, for a usual account and for one ten times its size."""

import random
from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.pages import Browser
from benchmarks.timing import side_by_side
from tests.support.model_server import scripted
from tests.support.server import LOCAL, Server, running
from training import material

NOTES, CHATS, MESSAGES, PROJECTS, PEOPLE = 300, 30, 20, 5, 20
PAGES = ["chats/", "chats/search/", "projects/", "settings/", "settings/tokens/", "settings/connect/", "settings/apps/"]
PAGES += ["settings/memory/", "settings/memory/files/", "settings/moving-in/", "settings/data/export/"]
PAGES += [
    "console/",
    "console/people/",
    "console/models/",
    "console/learning/",
    "console/log/",
    "admin/accounts/person/",
]
READS = ["settings/", "status/", "models/", "projects/", "chats/", "notes/", "notes/?q=music", "notes/?kind=fact"]
READS += ["export/txt/", "export/md/", "export/json/", "files/", "files/zip/"]


class Account:
    def __init__(self, server: Server, scale: int, model_url: str) -> None:
        self.server, self.browser = server, Browser(server, NOTES * scale)
        self.call = self.browser.person.ok
        more = f"from accounts import people; [people.create(f'{{n}}@example.net') for n in range({PEOPLE * scale})]"
        server.run("shell", "--command", f"Person.objects.update(is_owner=True); {more}").check_returncode()
        self.call("POST", "org/connections/", {"name": "Scripted", "base_url": model_url, "location": "local"})
        self.call("PATCH", "settings/", {"outside_models": "always"})
        for number in range(PROJECTS * scale):
            self.project = self.call("POST", "projects/", {"name": f"Project {number}"})["id"]
        self.chats = [self._chat(MESSAGES, seed) for seed in range(CHATS * scale)]
        self.chat, self.unlearned = self._chat(MESSAGES * scale, -1), self._chat(MESSAGES * scale, -2)
        self.call("POST", f"chats/{self.chat}/turns/", {"message": "Hello", "model": LOCAL})
        self.notes = [note["id"] for note in self.call("GET", "notes/")["results"]]
        self.fresh = iter(material.notes(100, seed=11))

    def _chat(self, length: int, seed: int) -> str:
        texts = material.messages(length, seed)
        messages = [{"role": ("user", "assistant")[place % 2], "content": text} for place, text in enumerate(texts)]
        return self.call("POST", "chats/", {"title": texts[0], "messages": messages})["id"]

    def index_history(self) -> None:
        self.call("PATCH", "settings/", {"search_past_chats": True})
        self.browser.person.settle()

    def tool(self, name: str, **arguments: str) -> None:
        body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
        if self.call("POST", "/mcp", body, Accept="application/json, text/event-stream")["result"]["isError"]:
            raise RuntimeError(name)

    def page(self, path: str) -> None:
        self.browser.session.get(f"{self.browser.url}/{path}").raise_for_status()

    def command(self, name: str) -> None:
        self.server.run(name, *([str(self.server.home.parent)] if name == "backup" else [])).check_returncode()


def repeated() -> dict[str, Callable[[Account], Any]]:
    asking = {"query": "sailing with Greta", "model": LOCAL}
    return {
        **{f"Page /{path}": partial(Account.page, path=path) for path in PAGES},
        "Page of a project's notes": lambda a: a.page(f"settings/memory/project/{a.project}/"),
        **{f"GET {path}": partial(lambda path, a: a.call("GET", path), path) for path in READS},
        "GET a chat, rendered": lambda a: a.call("GET", f"chats/{a.chat}/?html=true"),
        "GET a chat's memory": lambda a: a.call("GET", f"chats/{a.chat}/memory/"),
        "POST recall/": lambda a: a.call("POST", "recall/", asking),
        "POST history/search/": lambda a: a.call("POST", "history/search/", asking),
        "POST an answer": lambda a: a.call(
            "POST", f"chats/{a.chat}/answers/", {"message": "Why?", "model": "scripted"}
        ),
        "POST a turn with Forget": lambda a: a.call(
            "POST", f"chats/{a.chat}/turns/", {"message": "Forget Greta", "model": LOCAL}
        ),
        "POST notes/": lambda a: a.call("POST", "notes/", {"text": next(a.fresh)}),
        "PATCH a note": lambda a: a.call("PATCH", f"notes/{a.notes[0]}/", {"pinned": random.random() < 0.5}),
        "DELETE a note, and undo": lambda a: a.call(
            "POST", "undo/", {"undo": a.call("DELETE", f"notes/{a.notes[1]}/")["undo"]}
        ),
        "DELETE a chat": lambda a: a.call("DELETE", f"chats/{a.chats.pop()}/"),
        "MCP remember": lambda a: a.tool("remember", text=next(a.fresh)),
        "MCP search_past_chats": lambda a: a.tool("search_past_chats", query="sailing with Greta"),
        "MCP read_memory_file": lambda a: a.tool("read_memory_file", path="MEMORY.md"),
    }


def once() -> dict[str, Callable[[Account], Any]]:
    return {
        "Job: learn from a chat": lambda a: a.call("POST", f"chats/{a.unlearned}/learn/", {}),
        **{f"Command {name}": partial(Account.command, name=name) for name in ("doctor", "backup")},
        "Delete all memory": lambda a: a.call("POST", "erase/", {"confirm": "DELETE", "scope": "all"}),
    }


def run(server: Server) -> None:
    with running() as larger, scripted() as model:
        larger.person("--owner").ok("PATCH", "org/", {"note_limit": 10_000})
        accounts = [Account(server, 1, model.url), Account(larger, 10, model.url)]
        print("\n| What | Usual, ms | Ten times, ms | Ratio |\n|---|---|---|---|")
        _row("Job: index past chats", accounts, Account.index_history, 1)
        for name, action in repeated().items():
            _row(name, accounts, action, 13)
        for name, action in once().items():
            _row(name, accounts, action, 1)
        for account in accounts:
            account.server.stop()
        _row("Command rotate-key", accounts, partial(Account.command, name="rotate-key"), 1)


def _row(name: str, accounts: list[Account], action: Callable[[Account], Any], times: int) -> None:
    calls: dict[str, Callable] = {str(place): partial(lambda a, _: action(a), a) for place, a in enumerate(accounts)}
    usual, larger = (row.p50 for row in side_by_side(range(times), calls, warm_up=min(2, times - 1)).values())
    print(f"| {name} | {usual:,.1f} | {larger:,.1f} | {larger / usual:.1f} |", flush=True)
