"""Re-embeds a person's notes with another model, in one transaction, while the server runs."""

from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet

from accounts.actor import Actor
from core import secure_delete
from core.exceptions import Unreadable
from language import custom_models
from language.embedder import Vector
from memory import queries, records
from memory.change import lock
from memory.models import Memory, NoteVersion
from memory.signals import embedding_model_changing


def outdated() -> QuerySet[Memory]:
    """Return the memories whose vectors come from a model other than the configured one."""
    return Memory.objects.exclude(embedding_model=settings.EMBEDDING_MODEL)


def convert(actor: Actor, report: Callable[[int, int], None]) -> None:
    """Re-embed the notes.

    `report` gets the number of wordings done and the total. The old vectors work until the end.
    """
    model, memory = settings.EMBEDDING_MODEL, queries.memory_of(actor)
    embed, texts = custom_models.embedding(model), _texts(memory)
    vectors: dict[str, Vector] = {}
    for done, text in enumerate(texts.values(), 1):
        vectors[text] = embed(text)
        report(done, len(texts))
    with transaction.atomic():
        memory = lock(actor)
        if memory.embedding_model == model:
            return
        memory.embedding_model = model
        memory.erasures += 1  # Undo tokens and each process's index hold old vectors.
        versions = [
            NoteVersion(pk=pk, sealed_vector=records.seal_vector(memory, vectors[t] if t in vectors else embed(t)))
            for pk, t in _texts(memory).items()
        ]
        NoteVersion.objects.bulk_update(versions, ["sealed_vector"], batch_size=100)
        memory.save(update_fields=["embedding_model", "erasures"])
        embedding_model_changing.send(Memory, actor=actor)
        secure_delete.schedule(NoteVersion)


def _texts(memory: Memory) -> dict[int, str]:
    rows = NoteVersion.objects.filter(note__memory=memory).values_list("pk", "sealed_text")
    texts = {}
    for pk, sealed in rows:
        with suppress(Unreadable):  # Every reader skips a damaged wording.
            texts[pk] = records.decrypt_text(memory, sealed)
    return texts
