"""Reads a listing from mem0: JSON records with `memory`, `user_id` and `created_at`."""

from typing import Any

from transfer.formats.common.entries import ImportEntry, MemoryRecord
from transfer.formats.common.json_values import as_label, as_text, has_text, record_date_fields


def is_memory(record: dict[str, Any]) -> bool:
    return has_text(record, "memory")


def read_memory(record: dict[str, Any]) -> MemoryRecord:
    user = record.get("user_id")
    entry = ImportEntry(0, as_text(record["memory"]), fields=record_date_fields(record))
    return MemoryRecord(entry, user=as_label(str(user) if isinstance(user, int) else user))


def warn_of_several_users(memories: list[MemoryRecord]) -> None:
    """A listing can hold other people's memories. If it names several users, every entry gets a warning."""
    if len({item.user for item in memories if item.user}) > 1:
        for item in memories:
            whose = f"belongs to “{item.user}”" if item.user else "names no user"
            item.entry.doubtful = item.entry.doubtful or f"The file holds several users' memories. This one {whose}."
