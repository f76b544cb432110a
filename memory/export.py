from typing import Any

from accounts.actor import Actor
from memory import index_cache, preferences, queries
from memory.queries import oldest_first


def for_account(actor: Actor) -> dict[str, Any]:
    """Return the memory's part of the account export: the settings, and each note with all its data."""
    memory = queries.memory_of(actor)
    index = index_cache.of(memory)
    notes = [
        {
            "note": note,
            "last_written_at": note.written_at,
            "wordings": [{"text": w.text, "created_at": w.created_at} for w in index.history(note.id)],
        }
        for note in queries.with_uses(memory, oldest_first(actor))
    ]
    return {"settings": preferences.read(actor), "notes": notes}
