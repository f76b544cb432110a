"""Stores a learner's proposals, through the same write path as every other note."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from uuid import UUID

from accounts.actor import Actor
from chats import queries
from chats.models import Chat, Message
from core.exceptions import Refusal
from language.extraction.proposals import Proposal
from learning import deleted_notes, evidence, schedule
from learning.evidence import Evidence
from memory import index_cache, scope, writing
from memory.change import Origin
from memory.models import Source
from memory.queries import memory_of
from memory.records import DecryptedNote
from memory.same_subject import find_match
from memory.validation import CheckedText


def save_proposals(
    actor: Actor,
    chat: Chat,
    proposed: Iterable[tuple[Evidence, Sequence[Proposal]]],
    shown: Sequence[DecryptedNote] = (),
) -> None:
    """Store the proposals that pass the checks, and mark the messages as learned. A model saw the `shown` notes.

    Most messages yield no note, and consecutive ones of those are marked in one commit.
    """
    read: list[int] = []
    for said, proposals in proposed:
        read.append(said.message.number)
        if proposals:
            _store(actor, chat, said.message, proposals, shown)
        if proposals or said.make_believe != chat.make_believe:
            schedule.mark_learned(chat, read, said.make_believe)
            read = []
    if read:
        schedule.mark_learned(chat, read, chat.make_believe)


def _store(
    actor: Actor, chat: Chat, message: Message, proposals: Sequence[Proposal], shown: Sequence[DecryptedNote]
) -> None:
    forgotten = [deleted_notes.content(text) for text in evidence.forgotten_after(chat, message)]
    for proposal in proposals:
        if not any(deleted_notes.are_alike(deleted_notes.content(proposal.text), words) for words in forgotten):
            replaces = None if proposal.replaces is None else shown[proposal.replaces].id
            with suppress(Refusal):  # Nobody asked for this note, so a refusal is not reported.
                _add(actor, chat, message, proposal, replaces)


def _add(actor: Actor, chat: Chat, message: Message, proposal: Proposal, replaces: UUID | None) -> None:
    def still_wanted() -> Chat:
        """This runs under the lock, so that a deletion, an erasure or a switch made in the meantime wins."""
        waits = schedule.waiting(chat).filter(pk=message.pk, off_record=False).exists()
        if not waits or deleted_notes.blocks(memory_of(actor), message, proposal.text):
            raise Refusal("withdrawn", "This may no longer be learned.")
        return queries.get(actor, chat.pk)

    if not _is_out_of_date(actor, chat, message, proposal.text, replaces):
        writing.add(
            actor,
            proposal.text,
            project=chat.project_id,
            origin=Origin(Source.CHAT, chat.app, chat.pk, message.id, proposal.confidence),
            chat=still_wanted,
            cues=proposal.cues,
            replaces=replaces,
        )


def _is_out_of_date(actor: Actor, chat: Chat, message: Message, text: str, replaces: UUID | None) -> bool:
    """An older message must not overturn a newer one's note. Chats are not learned from in the order of writing."""
    memory = memory_of(actor)
    index = index_cache.of(memory)
    matched, _ = find_match(index, memory, CheckedText(text), chat.project_id)
    named = index.note(scope.only(memory, chat.project_id), replaces) if replaces else None
    later = Message.objects.filter(person=actor.person, created_at__gt=message.created_at)
    sources = [(note.chat, note.message) for note in (matched, named) if note and note.learned]
    return any(where and which and later.filter(chat=where, id=which).exists() for where, which in sources)
