import uuid

import pytest
from cryptography.fernet import Fernet
from django.core.exceptions import FieldError
from django.db import connection
from django.db.models import F

from core import master_key
from core.encryption import Cipher, new_key
from core.exceptions import Unreadable
from core.models import KeyCheck
from memory import index_cache
from memory.models import NoteVersion


def store_raw(text):
    with connection.cursor() as cursor:
        cursor.execute("UPDATE accounts_keycheck SET value = %s", [text])


def test_a_value_under_another_master_key_fails_loudly(site):
    store_raw(Fernet(Fernet.generate_key()).encrypt(b"value").decode())
    with pytest.raises(Unreadable):
        KeyCheck.objects.get()


def test_input_that_looks_like_ciphertext_is_kept_as_it_is(site):
    row, text = KeyCheck.objects.get(), master_key.wrap("someone's key")
    row.value = text
    row.full_clean()
    row.save()
    assert KeyCheck.objects.get().value == text


def test_expressions_and_filters_on_a_wrapped_field_raise(site):
    rows = KeyCheck.objects
    for attempt in (
        lambda: rows.update(value=F("value")),
        lambda: rows.bulk_update([rows.get()], ["value"]),
        lambda: rows.filter(value="Remembrancer").exists(),
        lambda: rows.filter(value__contains="R").exists(),
    ):
        with pytest.raises(FieldError):
            attempt()
    assert rows.get().value == "Remembrancer"


def test_what_is_sealed_opens_only_for_its_key_person_and_purpose():
    key, person = new_key(), uuid.uuid4()
    cipher = Cipher(key, person)
    sealed = cipher.seal(b"text", "note")
    assert cipher.open(sealed, "note") == b"text"
    assert cipher.seal(b"text", "note") != sealed
    for other, data, purpose in [
        (Cipher(new_key(), person), sealed, "note"),
        (Cipher(key, uuid.uuid4()), sealed, "note"),
        (cipher, sealed, "title"),
        (cipher, sealed[:-1], "note"),
        (cipher, b"", "note"),
    ]:
        with pytest.raises(Unreadable):
            other.open(data, purpose)


def test_a_row_copied_into_another_account_does_not_open(ada, stranger):
    theirs, mine = ada.add("My kayak is called Juniper"), stranger.add("I row on Sundays")
    sealed = NoteVersion.objects.get(note=theirs["id"]).sealed_text
    NoteVersion.objects.filter(note=mine["id"]).update(sealed_text=sealed)
    index_cache.drop(stranger.person.pk)
    assert stranger.ok("GET", "notes/") == {"results": [], "next": None, "damaged": 1}
