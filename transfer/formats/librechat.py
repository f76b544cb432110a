"""Reads LibreChat's memory export: JSON records with `key` and `value`."""

from typing import Any

from transfer.formats.common.entries import ImportEntry, MemoryRecord
from transfer.formats.common.json_values import as_label, as_text, has_text, record_date_fields


def is_memory(record: dict[str, Any]) -> bool:
    return has_text(record, "value") and "key" in record


def read_memory(record: dict[str, Any]) -> MemoryRecord:
    key, value = as_label(record["key"]).replace("_", " "), as_text(record["value"])
    needs_key = key and 0 < len(value.split(maxsplit=2)) < 3  # "Blue" says nothing without "favourite colour"
    return MemoryRecord(ImportEntry(0, f"{key}: {value}" if needs_key else value, fields=record_date_fields(record)))
