from typing import Any

from accounts.actor import Actor
from transfer.conversations import suggestions
from transfer.models import ConversationImport, ImportedChat


def progress(actor: Actor) -> dict[str, Any]:
    """Return the progress of the latest import. If there is none, every count is zero."""
    actor.require_whole_account()
    move = ConversationImport.objects.filter(person=actor.person, received=True).first() or ConversationImport(
        working=False
    )
    counts = {name: getattr(move, name) for name in ("working", "total", "read", "kept", "known")}
    return counts | {"offered": suggestions.of(actor).count()}


def export(actor: Actor) -> dict[str, Any]:
    return {
        "latest": progress(actor),
        "conversations_imported": ImportedChat.objects.filter(person=actor.person).count(),
        "offered_notes": [entry.text for entry in suggestions.entries(actor)],
    }
