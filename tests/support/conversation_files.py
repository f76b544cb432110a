"""Writes a made-up conversations.json of any size, in the layout of ChatGPT's data export."""

import json
import random
from pathlib import Path
from typing import Any
from uuid import UUID

from training import material

FIRST_DAY = 1_700_000_000


def write_export(path: Path | str, megabytes: float, seed: int = 1) -> int:
    """Returns the number of conversations. The same seed gives the same file."""
    chance = random.Random(seed)
    sentences, notes = material.messages(2000, seed), material.notes(500, seed)
    count = 0
    with Path(path).open("wb") as file:
        file.write(b"[")
        while file.tell() < megabytes * 1024 * 1024:
            file.write(b", " * bool(count) + json.dumps(_conversation(chance, sentences, notes)).encode())
            count += 1
        file.write(b"]")
    return count


def _conversation(chance: random.Random, sentences: list[str], notes: list[str]) -> dict[str, Any]:
    started = FIRST_DAY + chance.uniform(0, 2 * 365 * 86_400)
    mapping: dict[str, Any] = {}

    def add(parent: str | None, role: str, text: str, recipient: str = "all") -> str:
        key = str(UUID(int=chance.getrandbits(128), version=4))
        message = {
            "id": key,
            "author": {"role": role, "name": None, "metadata": {}},
            "create_time": started + 20 * len(mapping),
            "content": {"content_type": "text", "parts": [text]},
            "status": "finished_successfully",
            "weight": 1.0,
            "metadata": {"is_visually_hidden_from_conversation": role == "system", "citations": []},
            "recipient": recipient,
        }
        mapping[key] = {"id": key, "message": message, "parent": parent, "children": []}
        if parent:
            mapping[parent]["children"].append(key)
        return key

    def words(least: int, most: int) -> str:
        return " ".join(chance.choices(sentences, k=chance.randint(least, most)))

    root = last = add(None, "system", "")
    for _ in range(chance.randint(1, 12)):
        last = add(last, "user", words(1, 3))
        if chance.random() < 0.02:
            last = add(add(last, "assistant", chance.choice(notes), "bio"), "tool", "Model set context updated.")
        if chance.random() < 0.1:
            add(last, "assistant", words(5, 30))  # an answer that was regenerated
        last = add(last, "assistant", words(5, 30))
    title = chance.choice(material.THINGS).capitalize()
    return {"title": title, "create_time": started, "mapping": mapping, "current_node": last, "conversation_id": root}
