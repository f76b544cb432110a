"""Takes an upload of conversations. It is read to its end before anything is stored, and then only sealed."""

import errno
import io
import tempfile
import threading
from typing import IO

from django.conf import settings
from django.db import transaction

from accounts.actor import Actor
from core.exceptions import Refusal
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

_places = threading.BoundedSemaphore(2)  # an upload holds one of the threads that serve everyone


class Busy(Refusal):
    status = 409

    def __init__(self, detail: str) -> None:
        super().__init__("busy", detail)


def receive(actor: Actor, upload: IO[bytes]) -> None:
    actor.require_whole_account()
    switches = Switches.of(actor)
    switches.require(Use.IMPORT)
    _require_idle(actor)
    if not _places.acquire(blocking=False):
        raise Busy("The server is busy with other uploads. Try again in a few minutes.")
    try:
        with tempfile.TemporaryFile(dir=settings.HOME) as staged:
            total, sizes = _stage(switches.memory, upload, staged)
            staged.seek(0)
            _store(actor, switches.memory, total, staged, sizes)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise Refusal("too_large", "The server's disk has no room for this file.") from None
        if isinstance(error, ConnectionError | TimeoutError):
            raise Refusal("cut_short", "The upload stopped before its end. Try again.") from None
        raise
    finally:
        _places.release()


def _stage(memory: Memory, upload: IO[bytes], staged: IO[bytes]) -> tuple[int, list[int]]:
    """Write the sealed batches one after another. Returns the number of conversations, and each batch's size."""
    total, saved, sizes = 0, 0, []
    with tempfile.TemporaryFile(dir=settings.HOME) as file:
        for batch in batches.grouped(data_export.read_data_export(io.BufferedReader(Spool(file, upload), CHUNK))):
            count = sum(isinstance(item, Conversation) for item in batch)
            total, saved = total + count, saved + len(batch) - count
            if total > MAX_CONVERSATIONS or saved > MAX_SAVED:
                most = f"{MAX_CONVERSATIONS:,} conversations and {MAX_SAVED:,} memories"
                raise Refusal("too_large", f"An export can hold {most} at most.")
            sizes.append(staged.write(batches.seal(memory.cipher, batch)))
    if not sizes:
        raise Refusal("empty", "This export holds no conversation with text in it.")
    return total, sizes


@transaction.atomic
def _store(actor: Actor, before: Memory, total: int, staged: IO[bytes], sizes: list[int]) -> None:
    now = lock(actor, "notes_key")
    if now.erasures != before.erasures or before.search_past_chats > now.search_past_chats:
        raise Refusal("outdated", "Memory was erased or search was switched off during the upload. Nothing is kept.")
    _require_idle(actor)
    ConversationImport.objects.filter(person=actor.person).delete()
    move = ConversationImport.objects.create(person=actor.person, total=total)
    for size in sizes:
        ImportBatch.objects.create(conversation_import=move, sealed=staged.read(size))


def _require_idle(actor: Actor) -> None:
    if ConversationImport.objects.filter(person=actor.person, working=True).exists():
        raise Busy("An import is still running. Wait for it, or stop it.")
