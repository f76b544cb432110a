"""Memory in this chat: what the last turn gave the model, and why each other note was not sent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.db import transaction

from accounts.actor import Actor
from chats import consent, queries, snapshots
from chats.models import Chat
from chats.queries import turns
from language import framing
from memory import index_cache, scope
from memory.policy import EXPLANATIONS, LanguageModel, Reason, Switches, Use
from memory.records import Wording

WAITING, NO_ROOM, NO_TURN_YET = "waiting", "no_room", "no_turn_yet"
BROWSED, IN_A_FILE = "browsed", "The model read it in a memory file."
QUOTED = "quoted"
WHY_NOT: dict[str, str] = {
    **{str(reason): sentence for reason, sentence in EXPLANATIONS.items()},
    WAITING: "It is newer than this chat's memory, and waits for Refresh memory.",
    NO_ROOM: "There was no room, and other notes fitted the last message better.",
    NO_TURN_YET: "Notes are chosen with your next message.",
}


@dataclass(frozen=True)
class Listed:
    id: UUID
    text: str
    kind: str
    pinned: bool
    reason: str  # For a note that was sent, this is "standing", "recalled" or "browsed".
    detail: str = ""


def report(actor: Actor, chat_id: UUID, model: LanguageModel | None = None) -> dict[str, Any]:
    chat, switches = queries.get(actor, chat_id), Switches.of(actor)
    index = index_cache.of(switches.memory)
    present = scope.for_reading(switches.memory, chat.project)
    last = queries.last_record(chat)

    sent, texts = [], {}
    for part, frame in (("standing", framing.STANDING), ("recalled", framing.RECALLED)):
        given = last.get(part, [])
        left = {wording.since: wording for wording in index.named(replace(present, any_time=True), given)}
        texts[part] = frame.around(left[since].text if since in left else framing.GAP for since in given)
        sent += [_listed(wording, part) for wording in left.values()]

    in_prompt = {(item.id, item.text) for item in sent}
    browsed = index.named(replace(present, any_time=True), last.get(BROWSED, []))
    sent += [_listed(w, BROWSED, IN_A_FILE) for w in browsed if (w.note.id, w.text) not in in_prompt]

    off = switches.blocked(Use.SAVE, chat)
    withheld = off or last.get("withheld")
    known = {(w.note.id, w.text) for w in index.wordings(snapshots.view_of(chat, switches.memory))}
    standing = {wording.note.id for wording in index.named(replace(present, any_time=True), chat.standing)}
    already = {(item.id, item.text) for item in sent}
    not_sent, waiting = [], 0
    for wording in sorted(index.wordings(present), key=lambda wording: -wording.note.sequence):
        waits = _waits(chat, wording, known, standing)
        waiting += waits
        if (wording.note.id, wording.text) not in already:
            reason = withheld or (WAITING if waits else NO_TURN_YET if chat.packed_for is None else NO_ROOM)
            not_sent.append(_listed(wording, reason, WHY_NOT[reason]))

    consented = consent.is_given(chat, model)
    return {
        "enabled": chat.memory_enabled and not chat.temporary,
        "send_outside": consented,
        "asks_consent": not consented
        and (switches.blocked(Use.SEND, chat, model) if model else withheld) == Reason.OUTSIDE_ASK,
        "temporary": chat.temporary,
        "model": last.get("model"),
        "withheld": withheld,
        "detail": EXPLANATIONS[Reason(withheld)] if withheld else "",
        "waiting": 0 if off else waiting,
        "damaged": len(index.damaged),
        "sent": sent,
        "not_sent": not_sent,
        "quoted": _quoted(actor, last.get(QUOTED, [])),
        "exact_text": "\n\n".join(filter(None, texts.values())),
        **texts,
    }


@transaction.atomic
def record_looked_up(chat: Chat, how: str, names: Sequence[int | str]) -> None:
    """Add what a tool has given the model to the last turn's record."""
    last = turns(chat).select_for_update().only("given").first()
    if last and last.given is not None and names:
        known = dict.fromkeys([*last.given.get(how, []), *names])
        chat.messages.filter(pk=last.pk).update(given=last.given | {how: list(known)})


def _quoted(actor: Actor, names: list[str]) -> list[dict[str, Any]]:
    """Return the past messages that the model got excerpts of, if their chats still exist."""
    found = [(queries.find(actor, UUID(chat)), message) for chat, message in map(str.split, names)]
    return [{"chat": chat.pk, "title": chat.title, "message": message} for chat, message in found if chat]


def _waits(chat: Chat, wording: Wording, known: set[tuple[UUID, str]], standing: set[UUID]) -> bool:
    """Return whether a refresh would bring the chat this wording, or this note's new pin."""
    if chat.snapshot is None:
        return False
    note = wording.note
    newly_pinned = note.pinned and note.revision > chat.snapshot and note.id not in standing
    return (note.id, wording.text) not in known or (newly_pinned and chat.packed_for is not None)


def _listed(wording: Wording, reason: str, detail: str = "") -> Listed:
    return Listed(wording.note.id, wording.text, wording.note.kind, wording.note.pinned, reason, detail)
