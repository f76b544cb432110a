"""The background job: it stores each batch's chats for search, if the person allows it, and suggests notes."""

import logging
import time
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import F, QuerySet

from accounts.actor import Actor
from accounts.models import Keyring, Plan
from chats.models import MAX_MESSAGE, Chat, Message
from core import secure_delete
from core.exceptions import Unreadable
from core.jobs import SLICE_SECONDS
from core.sql import get_row, insert_rows
from language.extraction.proposals import propose_for_chat
from memory.change import lock
from memory.models import Memory
from memory.policy import Switches, Use
from transfer.conversations import batches, deduplicate, suggestions
from transfer.formats.common.conversations import Conversation
from transfer.formats.common.entries import ImportEntry
from transfer.models import ConversationImport, ImportBatch, ImportedChat, SuggestedNote

MESSAGES_PER_TRANSACTION = 1000  # The limit applies to each conversation.

log = logging.getLogger(__name__)


def due() -> QuerySet[ConversationImport]:
    return ConversationImport.objects.filter(working=True)


def run(actor: Actor) -> None:
    deadline = time.monotonic() + SLICE_SECONDS
    while time.monotonic() < deadline and (move := due().filter(person=actor.person).first()):
        switches = Switches.of(actor)
        if switches.blocked(Use.IMPORT):
            suggestions.discard(actor)
        elif batch := move.batches.order_by("pk").first():
            _process_batch(actor, switches.memory, batch)
        else:
            deduplicate.remove_duplicates(actor, switches.memory)
            ConversationImport.objects.filter(pk=move.pk).update(working=False)
            secure_delete.schedule(ImportBatch, SuggestedNote)


def keeps_chats(actor: Actor, memory: Memory) -> bool:
    return memory.search_past_chats and Plan.objects.filter(people=actor.person, includes_past_chats=True).exists()


def _process_batch(actor: Actor, memory: Memory, batch: ImportBatch) -> None:
    try:
        items = batches.unseal(memory.cipher, batch.sealed)
    except Unreadable:
        if Switches.of(actor).memory.erasures == memory.erasures:
            log.exception("A part of an upload is damaged, and is left out.")
            ImportBatch.objects.filter(pk=batch.pk).delete()
        return
    found = [(_key(actor, item), item) for item in items if isinstance(item, Conversation)]
    chats = dict(found)
    earlier = {row.key: row for row in ImportedChat.objects.filter(person=actor.person, key__in=chats)}
    marks = {key: earlier.get(key) or ImportedChat(person=actor.person, key=key) for key in chats}
    drafts = [suggestions.draft(memory, item) for item in items if isinstance(item, ImportEntry)]
    for key, conversation in chats.items():
        drafts += _learn(actor, memory, conversation, marks[key].learned)

    kept: set[str] = set()
    while True:  # A very long conversation takes several transactions.
        with transaction.atomic():
            now, row = lock(actor, "notes_key"), ImportBatch.objects.filter(pk=batch.pk)
            if not row.exists():
                return  # The person has stopped or erased the import in the meantime.
            stored, has_more = _store_chats(actor, chats, marks) if keeps_chats(actor, now) else (set(), False)
            kept |= stored
            if has_more:
                for key in stored:
                    marks[key].save()
                continue
            row.delete()
            new = kept | {key for key, conversation in chats.items() if len(conversation.messages) > marks[key].learned}
            for key, mark in marks.items():
                mark.learned = max(mark.learned, len(chats[key].messages))
                mark.save()
            suggestions.store(actor, [draft for draft in drafts if draft])
            ConversationImport.objects.filter(pk=batch.conversation_import_id).update(
                read=F("read") + len(found), kept=F("kept") + len(kept), known=F("known") + len(found) - len(new)
            )
            return


def _key(actor: Actor, conversation: Conversation) -> str:
    return actor.person.keyring.cipher.fingerprint(f"{conversation.source} {conversation.key}".encode(), "moving in")


def _learn(actor: Actor, memory: Memory, conversation: Conversation, start: int) -> list[SuggestedNote | None]:
    if start >= len(conversation.messages):
        return []
    zone = ZoneInfo(actor.person.time_zone)
    said = [(m.role, m.text, m.created_at.astimezone(zone).date()) for m in conversation.messages]
    return [
        suggestions.draft(
            memory,
            ImportEntry(0, proposal.text, fields={"created_at": conversation.messages[position].created_at}),
            proposal.confidence,
        )
        for position, proposal in propose_for_chat(said)
        if position >= start
    ]


def _store_chats(actor: Actor, found: dict[str, Conversation], marks: dict[str, ImportedChat]) -> tuple[set[str], bool]:
    """Store new messages as another app's chats, to be searched and never learned from.

    Returns the keys of the chats that got some, and whether there are more to store.
    """
    chats = {chat.key: chat for chat in actor.person.chats.filter(key__in=found)}
    key_number = get_row(Keyring, actor.person.pk).app_key_number
    messages, changed, has_more = [], set(), False
    for key, conversation in found.items():
        new = conversation.messages[marks[key].kept :][:MESSAGES_PER_TRANSACTION]
        if not new or (marks[key].kept and key not in chats):  # The person may have deleted the imported chat.
            continue
        chat = chats.get(key) or Chat(person=actor.person, key=key, created_at=conversation.created_at)
        if key not in chats:
            chat.client, chat.app_key_number = Chat.Client.IMPORT, key_number
            chat.title, chat.app = conversation.title, conversation.source
        chat.updated_at = new[-1].created_at
        chat.save(force_insert=key not in chats)
        for said in new:
            message = Message(chat=chat, person=actor.person, role=said.role, created_at=said.created_at, to_index=True)
            message.app_key_number = key_number
            message.content = said.text[:MAX_MESSAGE]
            messages.append(message)
        marks[key].kept += len(new)
        has_more |= marks[key].kept < len(conversation.messages)
        changed.add(key)
    insert_rows(messages)
    return changed, has_more
