"""Shortcuts to states that no call reaches at once."""

from datetime import timedelta

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils import timezone

from accounts.models import Plan
from memory import index_cache, writing
from memory.change import Origin
from memory.models import Note, Source

SECRET = "My router password is plum-Tiger-88"
SENSITIVE = "I was diagnosed with type 2 diabetes"
OVEN, ROWING, KAYAK = "My oven shows Celsius", "I row on Sundays", "My kayak is called Juniper"


def age(caller, note, days):
    """As if the note had last been written so many days ago."""
    Note.objects.filter(pk=note["id"]).update(written_at=timezone.now() - timedelta(days=days))
    index_cache.drop(caller.person.pk)


def learn(caller, text, confidence=0.8):
    """Store a note as learning does, and give its id."""
    origin = Origin(Source.CHAT, chat_id=caller.chat(), confidence=confidence)
    return str(writing.add(caller.actor, text, origin=origin).note.id)


def change_plan(**fields):
    Plan.objects.update(**fields)


def upload(caller, name, content, **fields):
    return caller.client.post("/api/v1/import/", {"file": SimpleUploadedFile(name, content), **fields})


def given(caller, chat=None, message="Hello", **options):
    """All the text of notes that a turn gives the model."""
    turn = caller.turn(message, chat, **options)
    return turn["standing"] + turn["recalled"]


def damage_notes_key():
    with connection.cursor() as cursor:
        cursor.execute("UPDATE memory_memory SET notes_key = 'damaged'")
