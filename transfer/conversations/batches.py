"""Splits an upload's conversations and memories into encrypted batches, each sized for one short transaction."""

import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

import orjson

from core.encryption import Cipher
from transfer.formats.common.conversations import Conversation, ConversationMessage
from transfer.formats.common.entries import ImportEntry, ProjectRef

MAX_MESSAGES = 100
MAX_CHARACTERS = 1_000_000

Item = Conversation | ImportEntry


def grouped(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    messages = characters = 0
    for item in items:
        texts = [said.text for said in item.messages] if isinstance(item, Conversation) else [item.text]
        batch.append(item)
        messages, characters = messages + len(texts), characters + sum(map(len, texts))
        if messages >= MAX_MESSAGES or characters >= MAX_CHARACTERS:
            yield batch
            batch, messages, characters = [], 0, 0
    if batch:
        yield batch


def seal(cipher: Cipher, items: list[Item]) -> bytes:
    return cipher.seal(zlib.compress(orjson.dumps(items), 1), "moving in")


def unseal(cipher: Cipher, sealed: bytes | memoryview) -> list[Item]:
    items = orjson.loads(zlib.decompress(cipher.open(sealed, "moving in")))
    return [_conversation(item) if "messages" in item else _entry(item) for item in items]


def _conversation(item: dict[str, Any]) -> Conversation:
    item["messages"] = [ConversationMessage(**_dated(said)) for said in item["messages"]]
    return Conversation(**_dated(item))


def _entry(item: dict[str, Any]) -> ImportEntry:
    item["section"], item["fields"] = item["section"] and ProjectRef(**item["section"]), _dated(item["fields"])
    return ImportEntry(**item)


def _dated(values: dict[str, Any]) -> dict[str, Any]:
    return {name: datetime.fromisoformat(value) if name.endswith("_at") else value for name, value in values.items()}
