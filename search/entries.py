"""The index entry for one message, and its encrypted form. Loading an index reads no other table."""

import struct
from typing import NamedTuple

from chats.models import Message
from language import custom_models
from search.engine import analyzer, known_secrets
from search.models import SearchIndex

_HEAD = struct.Struct("<q16sd9sH")


class IndexEntry(NamedTuple):
    message: int
    chat: bytes  # This is the chat's id.
    time: float
    title_verdict: bytes  # The verdict is on the title that the chat had at indexing time.
    secret_marks: bytes
    digest: bytes


def read(message: Message, title_verdict: bytes, model: str) -> IndexEntry:
    content = Message.content.open(message, message.person.keyring)
    digest = analyzer.digest(content, custom_models.embedding(model))
    marks = known_secrets.secret_marks(content, digest)
    return IndexEntry(
        message.number, message.chat_id.bytes, message.created_at.timestamp(), title_verdict, marks, digest
    )


def seal(index: SearchIndex, entry: IndexEntry) -> bytes:
    head = _HEAD.pack(entry.message, entry.chat, entry.time, entry.title_verdict, len(entry.secret_marks))
    return index.cipher.seal(head + entry.secret_marks + entry.digest, "digest")


def unseal(index: SearchIndex, sealed: bytes | memoryview) -> IndexEntry:
    data = index.cipher.open(sealed, "digest")
    message, chat, time, title, marks = _HEAD.unpack_from(data)
    return IndexEntry(message, chat, time, title, data[_HEAD.size : _HEAD.size + marks], data[_HEAD.size + marks :])
