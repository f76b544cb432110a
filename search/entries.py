"""What the index stores for one message, and how that is sealed into a row. Loading an index reads no other table."""

import struct
from typing import NamedTuple

from chats.models import Message
from language import other_models
from search.engine import digesting, repeats
from search.models import SearchIndex

_HEAD = struct.Struct("<q16sd9sH")


class IndexEntry(NamedTuple):
    message: int
    chat: bytes  # its id
    time: float
    title_verdict: bytes  # on the chat's title at the time
    secret_marks: bytes
    digest: bytes


def read(message: Message, title_verdict: bytes, model: str) -> IndexEntry:
    content = Message.content.open(message, message.person.keyring)
    digest = digesting.digest(content, other_models.embedding(model))
    marks = repeats.secret_marks(content, digest)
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
