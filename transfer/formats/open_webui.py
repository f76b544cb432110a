"""Reads Open WebUI's memory export: a JSON array of records with `content` and `created_at`."""

from typing import Any

from transfer.formats.common.entries import ImportEntry, MemoryRecord
from transfer.formats.common.json_values import as_text, has_text, record_date_fields


def is_memory(record: dict[str, Any]) -> bool:
    """A record with a role is a message from a chat."""
    return has_text(record, "content") and "role" not in record


def read_memory(record: dict[str, Any]) -> MemoryRecord:
    return MemoryRecord(ImportEntry(0, as_text(record["content"]), fields=record_date_fields(record)))
