"""Gives each stored chat its client by key, narrows its consent to one destination, and reseals other apps' text.

A damaged value is left as it is, and never stops the upgrade.
"""

from collections import defaultdict
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

from django.db import migrations
from django.db.models import Subquery

from core.encryption import Cipher, new_key
from core.exceptions import Unreadable

UNKNOWN = "unknown"  # a destination that no model has


class Upgrade:
    def __init__(self, apps: Any, editor: Any) -> None:
        self.apps, self.database = apps, editor.connection
        self.destinations = self.connected_models()

    def rows(self, label: str) -> Any:
        return self.apps.get_model(label).objects.using(self.database.alias)

    def connected_models(self) -> dict[str, str]:
        """Each model's destination, by the names that a turn could record for it."""
        found: dict[str, str] = {}
        connections = self.rows("providers.Connection").order_by("created_at")
        for pk, name, url, location, offers in connections.values_list("pk", "name", "base_url", "location", "offers"):
            with suppress(TypeError, KeyError):
                for offer in offers:
                    is_local = location == "local" and not offer.get("remote")
                    for known_as in (offer["name"], offer["name"].removesuffix(":latest"), f"{name}/{offer['name']}"):
                        found.setdefault(known_as, "local" if is_local else f"{pk} {urlsplit(url).netloc}")
        return found

    def person(self, person: Any) -> None:
        chats, keyring = self.rows("chats.Chat").filter(person=person), self.rows("accounts.Keyring").filter(pk=person)
        keyring.update(app_key=(app_key := new_key()))
        chats.exclude(sealed_app=b"").update(client="token")
        with self.database.cursor() as cursor:
            stored_id = chats.model._meta.pk.get_db_prep_value(person, self.database)
            cursor.execute('SELECT "key" FROM transfer_importedchat WHERE person_id = %s', [stored_id])
            imported = {key for (key,) in cursor.fetchall()}
        for pk, key in list(chats.exclude(key="").values_list("pk", "key")):
            if key in imported:
                chats.filter(pk=pk).update(client="import")
        self.narrow_consent(chats)
        with suppress(Unreadable):
            cipher = Cipher(keyring.values_list("content_key", flat=True).get(), person)
            self.assign(chats.filter(client="token"), self.rows("accounts.Token").filter(person=person), cipher)
            messages = self.rows("chats.Message").filter(chat__in=chats.exclude(client="page"))
            reseal(messages, "sealed_content", "message content", cipher, Cipher(app_key, person))
            reseal(chats.filter(client="import"), "sealed_title", "chat title", cipher, Cipher(app_key, person))

    def assign(self, chats: Any, tokens: Any, cipher: Cipher) -> None:
        """A chat goes to the one client of its name that could have started it. With none or several, nobody gets it."""
        names = {pk: opened(cipher, sealed, "chat app") for pk, sealed in chats.values_list("pk", "sealed_app")}
        candidates: dict[Any, list[dict[str, Any]]] = defaultdict(list)

        def consider(client: Any, name: str | None, fields: dict[str, Any], project: Any = None) -> None:
            since = chats.filter(created_at__gte=Subquery(client.values("created_at")))
            for pk in (since.filter(project=project) if project else since).values_list("pk", flat=True):
                if name is not None and names[pk] == name:
                    candidates[pk].append(fields)

        salts = set()
        own = tokens.filter(shared_app=None, scope__in=["chat", "full"]).order_by("created_at")
        for pk, sealed, project in list(own.values_list("pk", "sealed_name", "project_id")):
            name = opened(cipher, sealed, "token name")
            consider(tokens.filter(pk=pk), name, {"token": pk}, project)
            if (salt := f"{project} {name}") not in salts:  # so that the gateway still knows the token's chats
                salts.add(salt)
                tokens.filter(pk=pk).update(sealed_chat_salt=cipher.seal(salt.encode(), "token chat_salt"))
        shared = self.rows("accounts.SharedApp")
        for pk, name in shared.filter(pk__in=tokens.values("shared_app")).values_list("pk", "name"):
            consider(shared.filter(pk=pk), name, {"client": "shared_app", "shared_app": pk})

        for pk in names:
            if len(candidates[pk]) == 1:
                chats.filter(pk=pk).update(**candidates[pk][0])
                continue
            self.rows("chats.Message").filter(chat=pk, learning__isnull=False).update(learning=None)
            # An app that sends this chat's id starts a new one, unless memory was off in it: then it stays off.
            chats.filter(pk=pk, memory_enabled=True, temporary=False).update(key="")

    def narrow_consent(self, chats: Any) -> None:
        """Send for this chat now holds for the first outside destination that was asked about."""
        for pk, consented in list(chats.values_list("pk", "send_outside")):
            turns = self.rows("chats.Message").filter(chat=pk, given__isnull=False).order_by("number")
            records = [each for each in turns.values_list("given", flat=True) if isinstance(each, dict)]
            went_to = [self.destinations.get(each["model"], UNKNOWN) if "model" in each else "own" for each in records]
            parts = ("standing", "recalled", "browsed", "quoted")
            had_notes = {to for to, each in zip(went_to, records, strict=True) if any(map(each.get, parts))}
            first_outside = next((to for to in went_to if to != "local"), "next")
            consented_to = [first_outside] if consented and first_outside != UNKNOWN else []
            if had_notes or consented_to:
                chats.filter(pk=pk).update(notes_sent_to=sorted(had_notes), consented_to=consented_to)


def opened(cipher: Cipher, sealed: bytes, purpose: str) -> str | None:
    with suppress(Unreadable):
        return cipher.open(sealed, purpose).decode()
    return None


def reseal(rows: Any, column: str, purpose: str, old: Cipher, new: Cipher) -> None:
    for pk in list(rows.exclude(**{column: b""}).values_list("pk", flat=True)):
        row = rows.model.objects.using(rows.db).filter(pk=pk)
        with suppress(Unreadable):
            text = old.open(row.values_list(column, flat=True).get(), purpose)
            row.update(app_key_number=1, **{column: new.seal(text, purpose)})


def upgrade(apps: Any, editor: Any) -> None:
    work = Upgrade(apps, editor)
    for person in list(work.rows("accounts.Keyring").values_list("pk", flat=True)):
        work.person(person)


class Migration(migrations.Migration):
    dependencies = [("chats", "0003_keys_and_clients"), ("providers", "0002_credential_field")]

    operations = [migrations.RunPython(upgrade)]
