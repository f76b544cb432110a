"""All that a data export of ChatGPT or Claude holds, in one pass: its conversations and its saved memories."""

from collections.abc import Iterator
from typing import IO

from transfer.formats import conversations
from transfer.formats.chat_exports import chat_records
from transfer.formats.conversations import Conversation
from transfer.formats.decoding import measure
from transfer.formats.detection import read_records, read_saved
from transfer.formats.layouts import Entry
from transfer.formats.zips import Zip, is_zip


def read_data_export(file: IO[bytes]) -> Iterator[Conversation | Entry]:
    for record in chat_records(file):
        if conversation := conversations.read(record):
            yield conversation
        if conversations.is_chatgpt(record):
            yield from read_records(iter([record]), {})
    size = measure(file)
    if is_zip(file):
        yield from read_saved(Zip(file, size))
