"""What the gateway adds before the first token, and 200 streams at once."""

import json
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from benchmarks.timing import Times, report, side_by_side
from benchmarks.turns import person_with, turn_taker
from tests.support.model_server import Reply, scripted
from tests.support.server import Client, Server
from training import material

STREAMS, WORDS, PACE, TURNS_A_CHAT = 200, 100, 0.1, 20


class Chatter:
    """Sends each message with the transcript so far, and times the first token."""

    def __init__(self, client: Client, named: bool = False) -> None:
        self.client, self.named, self.first_tokens = client, named, Times()
        self.messages: list[dict[str, str]] = []

    def __call__(self, text: str) -> str:
        chat, turn = divmod(len(self.first_tokens), TURNS_A_CHAT)
        self.messages = [*self.messages[: 2 * turn], {"role": "user", "content": text}]
        body = {"model": "scripted", "messages": self.messages, "stream": True}
        start = time.perf_counter()
        response = self.client.open(
            "POST", "/v1/chat/completions", body, X_Chat_Id=f"chat {chat}" if self.named else ""
        )
        first = response.readline()
        self.first_tokens.append((time.perf_counter() - start) * 1000)
        chunks = [
            json.loads(line[5:]) for line in (first + response.read()).splitlines() if line.startswith(b"data: {")
        ]
        answer = "".join(choice["delta"].get("content", "") for chunk in chunks for choice in chunk["choices"])
        self.messages.append({"role": "assistant", "content": answer})
        return answer


def run(server: Server) -> None:
    person = person_with(server, 1000)
    with scripted() as model:
        model.usual = Reply(pace=0.002)
        server.person("--owner").ok(
            "POST", "org/connections/", {"name": "S", "base_url": model.url, "location": "local"}
        )
        chatters = {
            "First token, straight from the model": Chatter(Client(urlsplit(model.url).port or 0)),
            "Through the gateway, with a chat id": Chatter(person, named=True),
            "Through the gateway, known by its transcript": Chatter(person),
        }
        calls: dict[str, Callable] = {"An API turn": turn_taker(person), **chatters}
        times = side_by_side(material.messages(300), calls) | {
            name: each.first_tokens for name, each in chatters.items()
        }
        report("1,000 notes", times)

        model.usual = Reply(" ".join(["word"] * WORDS), pace=PACE)
        pages = {"With no streams": _page_times(person, lambda times: len(times) < 50)}
        with ThreadPoolExecutor(STREAMS) as threads:
            start = time.perf_counter()
            streams = [
                threads.submit(Chatter(Client(server.port, person.token)), text)
                for text in material.messages(STREAMS, 9)
            ]
            pages[f"While {STREAMS} start and run"] = _page_times(
                person, lambda _: not all(each.done() for each in streams)
            )
        whole = sum(each.result() == model.usual.text for each in streams)
        report("The list of notes", pages)
        seconds = time.perf_counter() - start
        print(f"\n{whole} of {STREAMS} streams of {WORDS * PACE:.0f} s came whole, in {seconds:.1f} s.")
        print(f"The slowest list took {max(pages[f'While {STREAMS} start and run']):.0f} ms.")


def _page_times(person: Client, going: Callable[[Times], bool]) -> Times:
    times = Times()
    while going(times):
        times += side_by_side([None], {"": lambda _: person.ok("GET", "notes/")}, warm_up=0)[""]
        time.sleep(0.05)
    return times
