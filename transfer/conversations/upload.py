"""Receives an upload of conversations. It is read to the end before anything is stored, and stored encrypted."""

import errno
import io
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

from django.conf import settings
from django.db import DatabaseError, transaction
from django.db.models import QuerySet

from accounts.actor import Actor
from core import secure_delete
from core.exceptions import Busy, Refusal
from core.pacing import give_way
from memory.change import lock
from memory.models import Memory
from memory.policy import Switches, Use
from transfer.conversations import batches
from transfer.conversations.spool import CHUNK, Spool
from transfer.formats import data_export
from transfer.formats.common import decoding
from transfer.formats.common.conversations import Conversation
from transfer.models import ConversationImport, ImportBatch

MAX_CONVERSATIONS = 100_000
MAX_SAVED = decoding.MAX_FILE_LINES
# Each row counts for extra bytes, because a small batch still takes time.
BYTES_PER_TRANSACTION, BYTES_PER_ROW = 1024 * 1024, 16 * 1024
OUTDATED = "Memory was erased or search was switched off during the upload. Nothing is kept."

_parsing = threading.BoundedSemaphore(2)  # Parsing one conversation can take hundreds of megabytes.


def receive(actor: Actor, upload: IO[bytes]) -> None:
    actor.require_whole_account()
    switches = Switches.of(actor)
    switches.require(Use.IMPORT)
    _require_idle(actor)
    try:
        with tempfile.TemporaryFile(dir=settings.HOME) as staged:
            total, sizes = _stage(switches.memory, upload, staged)
            staged.seek(0)
            _store(actor, switches.memory, total, (staged.read(size) for size in sizes))
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise Refusal("too_large", "The server's disk has no room for this file.") from None
        if isinstance(error, TimeoutError):
            raise Refusal("cut_short", "The upload stopped before its end. Try again.") from None
        raise


def _stage(memory: Memory, upload: IO[bytes], staged: IO[bytes]) -> tuple[int, list[int]]:
    """Write the encrypted batches one after another. Returns the number of conversations, and each batch's size."""
    total, saved, sizes = 0, 0, []
    with tempfile.TemporaryFile(dir=settings.HOME) as file:
        received = io.BufferedReader(Spool(file, upload), CHUNK)
        with _parsing:
            for batch in batches.grouped(data_export.read_data_export(received)):
                count = sum(isinstance(item, Conversation) for item in batch)
                total, saved = total + count, saved + len(batch) - count
                if total > MAX_CONVERSATIONS or saved > MAX_SAVED:
                    most = f"{MAX_CONVERSATIONS:,} conversations and {MAX_SAVED:,} memories"
                    raise Refusal("too_large", f"An export can hold {most} at most.")
                sizes.append(staged.write(batches.seal(memory.cipher, batch)))
    if not sizes:
        raise Refusal("empty", "This export holds no conversation with text in it.")
    return total, sizes


def _store(actor: Actor, before: Memory, total: int, sealed: Iterator[bytes]) -> None:
    """Store a few batches per transaction, so that other writers can run. The worker starts once all are stored."""
    with transaction.atomic():
        now = lock(actor, "notes_key")
        if now.erasures != before.erasures or before.search_past_chats > now.search_past_chats:
            raise Refusal("outdated", OUTDATED)
        _require_idle(actor)
        ConversationImport.objects.filter(person=actor.person).delete()
        started = ConversationImport.objects.create(person=actor.person, total=total, working=False, received=False)
    row = ConversationImport.objects.filter(pk=started.pk)
    try:
        while not _store_some(actor, row, sealed):
            give_way()
    except BaseException:
        with suppress(DatabaseError):  # The worker deletes what a full disk or a crash leaves behind.
            secure_delete.delete(row)
        raise


@transaction.atomic
def _store_some(actor: Actor, row: QuerySet[ConversationImport], sealed: Iterator[bytes]) -> bool:
    """Store the next few batches, and return whether they were the last."""
    lock(actor, "notes_key")
    if (started := row.first()) is None:
        raise Refusal("outdated", OUTDATED)
    size = 0
    for batch in sealed:
        ImportBatch.objects.create(conversation_import=started, sealed=batch)
        if (size := size + len(batch) + BYTES_PER_ROW) > BYTES_PER_TRANSACTION:
            return False
    row.update(working=True, received=True)
    return True


def _require_idle(actor: Actor) -> None:
    if ConversationImport.objects.filter(person=actor.person, working=True).exists():
        raise Busy("An import is still running. Wait for it, or stop it.", 409)
