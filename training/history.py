"""Scores past-chat search on the model-written chats with an assistant. Nothing is fitted.

`python -m training.history MODEL` does so with another embedding model.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from statistics import mean
from uuid import UUID

from language import custom_models
from search.engine.analyzer import digest
from search.engine.index import HistoryIndex
from search.engine.snippets import snippet
from training import fitting, history_material

NOW = datetime(2025, 7, 31, 12, tzinfo=UTC)


def _messages(others: int) -> Iterator[tuple[UUID, datetime, str]]:
    for number, (_, text) in enumerate(history_material.messages(others)):
        yield UUID(int=1000 + number // 20), NOW - timedelta(days=300), text
    for number, chat in enumerate((fitting.EXAMPLES / "history" / "chats.txt").read_text("utf-8").split("=== ")[1:]):
        time, *texts = re.split(r"\n--- \w+\n", chat)
        for text in texts:
            yield UUID(int=number), datetime.fromisoformat(f"{time}Z"), text


def places(others: int, model: str = "") -> dict[str, list[int]]:
    """By kind of query: the place of the first right snippet among those of `others` more messages, or 11."""
    embed, index, kept = custom_models.embedding(model), HistoryIndex(), []
    for number, (chat, time, text) in enumerate(_messages(others)):
        kept.append((text, digest(text, embed)))
        index.add([(number, chat, time.timestamp(), kept[-1][1])])
    found = defaultdict(list)
    for kind, query, wanted in fitting.read("history", "test"):
        hits = index.search(query, embed, now=NOW, include_sensitive=False)
        shown = enumerate((snippet(*kept[hit.message], hit, False) for hit in hits), 1)
        found[kind].append(next((at for at, text in shown if any(part in text for part in wanted.split("|"))), 11))
    return found


def main(model: str = "") -> None:
    for kind, found in places(300, model).items():
        shares = ", ".join(f"hit@{top} {mean(place <= top for place in found):.2f}" for top in (1, 3, 10))
        print(f"past chats, {kind} ({len(found)} queries): {shares}")


if __name__ == "__main__":
    main(*sys.argv[1:])
