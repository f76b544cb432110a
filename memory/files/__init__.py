"""Reads what people paste and upload. A file that cannot be read raises a Refusal, and nothing else."""

from memory.files.chats import read_conversations
from memory.files.data_exports import read_data_export
from memory.files.decoding import MAX_FILE_LINES, MAX_TEXT_BYTES, MAX_UPLOAD_BYTES
from memory.files.notes import MAX_PASTED_LINES, read_file, read_pasted, read_upload
from memory.files.own_json import JSON_FORMAT, JSON_VERSION
from memory.files.trees import read_tree_upload
from memory.files.zips import write_zip
from memory.text.conversations import Conversation, Said

__all__ = [
    "JSON_FORMAT",
    "JSON_VERSION",
    "MAX_FILE_LINES",
    "MAX_PASTED_LINES",
    "MAX_TEXT_BYTES",
    "MAX_UPLOAD_BYTES",
    "Conversation",
    "Said",
    "read_conversations",
    "read_data_export",
    "read_file",
    "read_pasted",
    "read_tree_upload",
    "read_upload",
    "write_zip",
]
