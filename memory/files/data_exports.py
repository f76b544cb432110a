"""All that a data export of ChatGPT or Claude holds, in one pass: its conversations and its saved memories."""

from collections.abc import Iterator
from typing import IO

from memory.files.chats import chat_records
from memory.files.decoding import measure
from memory.files.notes import read_records, read_saved
from memory.files.zips import Zip, is_zip
from memory.text import conversations
from memory.text.conversations import Conversation
from memory.text.layouts import Entry


def read_data_export(file: IO[bytes]) -> Iterator[Conversation | Entry]:
    for record in chat_records(file):
        if conversation := conversations.read(record):
            yield conversation
        if conversations.is_chatgpt(record):
            yield from read_records(iter([record]), {})
    size = measure(file)
    if is_zip(file):
        yield from read_saved(Zip(file, size))
