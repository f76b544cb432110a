"""A chat's snapshot of memory: which notes go with a message, and when the snapshot is refreshed."""

from dataclasses import dataclass, field, replace
from typing import Any
from uuid import UUID

from accounts.actor import Actor
from chats import consent, queries
from chats.models import Chat, Message
from core.damaged_rows import readable
from core.exceptions import Refusal
from language import packing
from language.follow_ups import is_follow_up
from language.ranking import Query
from memory import index_cache, recall, scope
from memory import queries as notes
from memory.models import Memory
from memory.policy import EXPLANATIONS, LanguageModel, Reason, Switches, Use
from memory.records import DecryptedNote, Wording
from memory.scope import NoteScope


@dataclass(frozen=True)
class Given:
    """The notes for one turn."""

    standing: list[Wording] = field(default_factory=list)
    recalled: list[Wording] = field(default_factory=list)
    withheld: Reason | None = None
    chat_changes: dict[str, Any] = field(default_factory=dict)
    newly_chosen: list[DecryptedNote] = field(default_factory=list)

    def as_record(self) -> dict[str, Any]:
        return {"standing": names(self.standing), "recalled": names(self.recalled), "withheld": self.withheld}


def names(wordings: list[Wording]) -> list[int]:
    return [wording.since for wording in wordings]


def view_of(chat: Chat, memory: Memory) -> NoteScope:
    """Return the chat's scope. A narrower scope applies at once. A wider one adds notes, so it waits for a refresh."""
    view = scope.for_reading(memory, chat.project, chat.snapshot)
    return view if chat.snapshot_has_account else replace(view, places=(chat.project_id,))


def choose_notes(
    chat: Chat, switches: Switches, model: LanguageModel, message: str, again: Message | None = None
) -> Given:
    if reason := switches.blocked(Use.SEND, chat, model):
        return Given(withheld=reason)
    memory = switches.memory
    room = packing.room(memory.room_tokens, model.window)
    if not room:
        return Given()
    index = index_cache.of(memory)
    changes = _take_snapshot(chat, memory) if chat.snapshot is None else {}
    view, query = (
        view_of(chat, memory),
        Query(message, previous=_previous(chat, again) if is_follow_up(message) else ""),
    )
    standing, chosen = index.named(view, chat.standing), []
    if chat.packed_for is None or room < chat.packed_for:
        standing = chosen = recall.choose_standing(index, view, room, query, earlier=standing)
        changes |= {"standing": names(standing), "packed_for": room}
    recalled = recall.choose_recalled(index, view, room, query, standing)
    if standing or recalled:
        changes |= consent.sending_changes(chat, model)
    return Given(standing, recalled, None, changes, [wording.note for wording in chosen + recalled])


def refresh(actor: Actor, chat_id: UUID) -> None:
    """Move the snapshot to the current revision. The next turn packs the standing notes again."""
    chat = queries.get(actor, chat_id)
    if chat.snapshot is not None:
        Chat.objects.filter(pk=chat.pk).update(
            standing=[], packed_for=None, **_take_snapshot(chat, notes.memory_of(actor))
        )


def _previous(chat: Chat, again: Message | None) -> str:
    """Return the person's previous message, if its text is still kept."""
    earlier = chat.messages.filter(role=Message.Role.USER)
    found = readable((earlier.filter(number__lt=again.number) if again else earlier).order_by("-number"), 1)
    return queries.text_of(chat, found[0]) if found and not found[0].off_record else ""


def _take_snapshot(chat: Chat, memory: Memory) -> dict[str, Any]:
    chat.snapshot = memory.revision
    chat.snapshot_has_account = None in (scope.for_reading(memory, chat.project).places or ())
    return {"snapshot": chat.snapshot, "snapshot_has_account": chat.snapshot_has_account}


def set_enabled(actor: Actor, chat_id: UUID, enabled: bool) -> None:
    chat = queries.get(actor, chat_id)
    if chat.temporary and enabled:
        raise Refusal("memory_off", EXPLANATIONS[Reason.TEMPORARY])
    Chat.objects.filter(pk=chat.pk).update(memory_enabled=enabled)
