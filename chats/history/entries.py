"""What the index stores for one message, and how that is sealed into a row. Loading an index reads no other table."""

import hashlib
import struct
from typing import NamedTuple

from chats.history import text
from chats.models import Message, SearchIndex
from memory.text import other_models

_HEAD = struct.Struct("<q16sd8sH")


class Entry(NamedTuple):
    message: int
    chat: bytes  # its id
    time: float
    cleared_title: bytes  # a hash of the chat's title at the time, if that had nothing to hide
    secret_marks: bytes
    digest: bytes


def title_hash(title: str) -> bytes:
    return hashlib.blake2b(title.encode(), digest_size=8).digest()


def cleared(title: str) -> bytes:
    """Judging ten titles would cost a search more than all its other work, so it is done when a message is read."""
    return title_hash(title) if text.safe_title(title, include_sensitive=False) == title else b""


def read(message: Message, cleared_title: bytes, model: str) -> Entry:
    content = message.content
    digest = text.digest(content, other_models.embedding(model))
    marks = text.secret_marks(content, digest)
    return Entry(message.number, message.chat_id.bytes, message.created_at.timestamp(), cleared_title, marks, digest)


def seal(index: SearchIndex, entry: Entry) -> bytes:
    head = _HEAD.pack(entry.message, entry.chat, entry.time, entry.cleared_title, len(entry.secret_marks))
    return index.cipher.seal(head + entry.secret_marks + entry.digest, "digest")


def unseal(index: SearchIndex, sealed: bytes | memoryview) -> Entry:
    data = index.cipher.open(sealed, "digest")
    message, chat, time, title, marks = _HEAD.unpack_from(data)
    return Entry(message, chat, time, title, data[_HEAD.size : _HEAD.size + marks], data[_HEAD.size + marks :])
