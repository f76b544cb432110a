"""What the walks share: every route of the site, an account with something in each corner, and all of its rows."""

import re
from dataclasses import dataclass
from itertools import product
from uuid import UUID

from allauth.account.models import EmailAddress
from django.apps import apps
from django.contrib.admin.utils import NestedObjects
from django.db.models import CASCADE
from django.urls import get_resolver

from accounts import invitations
from accounts.models import Person, Plan, SharedApp
from tests.support.cast import LOCAL, Caller, PersonFactory
from tests.support.client import Client

MARK = "zanzibar"  # in every text of a furnished account, and in no request of a walk
PARAMETER = re.compile(r"\(\?P<(?P<named>\w+)>[^)]*\)|<(?:(?P<kind>\w+):)?(?P<name>\w+)>")
# For a part of a path that is not an id.
WORDS = {
    "name": ["use_memory", "scripted"],
    "extent": ["all", "project"],
    "app_label": ["accounts"],
    "path": ["MEMORY.md"],
}


def routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(entry.pattern).lstrip("^").rstrip("$")
        yield from routes(entry.url_patterns, route) if hasattr(entry, "url_patterns") else [route]


def takes_json(route):
    return route.startswith(("api/", "v1/"))


def rows_of(person):
    """Every row that would be deleted with this person."""
    collector = NestedObjects("default")
    collector.collect([Person.objects.get(pk=person.pk)])
    return [row for rows in collector.model_objs.values() for row in rows]


def state(rows):
    """Rows as values, without the day on which a token was last used."""
    return {
        (row._meta.label, row.pk): {
            field.name: bytes(value) if isinstance(value := getattr(row, field.attname), memoryview) else value
            for field in row._meta.concrete_fields
            if field.name != "last_used_on"
        }
        for row in rows
    }


def everything():
    return state(row for model in apps.get_models() for row in model._base_manager.all())


def goes_with_a_person(model, seen=()):
    """Whether deleting a person cascades to this model."""
    parents = [
        f.related_model for f in model._meta.concrete_fields if f.is_relation and f.remote_field.on_delete is CASCADE
    ]
    return model is Person or any(
        goes_with_a_person(parent, (*seen, model)) for parent in parents if parent not in seen
    )


@dataclass
class Furnished:
    """A new account, with a marked text wherever one can be kept."""

    caller: Caller
    ids: list[UUID]
    body: dict  # has a good value for every field that the routes ask for

    @classmethod
    def make(cls, work):
        caller = Caller(PersonFactory(), f"{MARK} app")
        caller.ok("PATCH", "settings/", {"search_past_chats": True})
        project = caller.project(f"{MARK} project", instructions=f"{MARK} instructions")
        note = caller.add(f"My boat is called {MARK} one", project=project)["id"]
        caller.ok("PATCH", f"notes/{note}/", {"text": f"My boat is called {MARK} two"})
        caller.add(f"Call the garden shed {MARK}", pinned=True)
        chat = caller.chat(title=f"{MARK} title", project=project)
        caller.turn(f"Where can I moor the boat near {MARK} harbour?", chat)
        caller.ok("POST", f"chats/{chat}/messages/", {"role": "assistant", "content": f"{MARK} answer"})
        work()
        body = {
            **dict.fromkeys(["text", "about", "content"], "I row on Sundays"),
            **dict.fromkeys(["query", "q"], "boat"),
            "message": "Where is my boat?",
            "name": f"Plain {caller.person.pk}",
            "email": f"{caller.person.pk}@example.org",
            "role": "user",
            "messages": [{"role": "user", "content": "Where is my boat?"}],
            "confirm": "DELETE",
            "scope": "project",
            "project": project,
            "memory_scope": "project",
            "model": LOCAL,
            "version": caller.ok("GET", f"notes/{note}/history/")["results"][-1]["version"],
            "undo": caller.ok("DELETE", f"notes/{caller.add(f'My cat is named {MARK}')['id']}/")["undo"],
        }
        return cls(caller, sorted(_ids_of(caller.person), key=lambda id: str(id) not in (note, project, chat)), body)

    def is_whole(self):
        return set(self.ids) <= set(_ids_of(self.caller.person))

    def paths(self, route, more_ids=()):
        """The route with each id of this account in each of its gaps."""

        def fillings(gap):
            name = gap["named"] or gap["name"]
            if gap["kind"] == "uuid":
                return [*self.ids, *more_ids]
            if gap["kind"] == "int":
                return spare_numbers()
            return [self.caller.person.pk, *spare_numbers()[:1]] if name == "object_id" else WORDS.get(name, ["x"])

        for values in product(*map(fillings, PARAMETER.finditer(route))):
            yield "/" + PARAMETER.sub("{}", route).format(*values)


def _ids_of(person):
    """The ids by which a path could name something of this person's."""
    rows = rows_of(person) if Person.objects.filter(pk=person.pk).exists() else []
    return [row.id for row in rows if isinstance(getattr(row, "id", None), UUID)]


def spare_numbers():
    """The ids of one row of each kind that is known by a number, none of which is in use."""
    if not invitations.open_invitations().exists():
        invitations.invite("invited@example.org")
    if not EmailAddress.objects.filter(verified=False).exists():
        EmailAddress.objects.filter(user=PersonFactory()).update(verified=False)
    rows = [
        Plan.objects.get_or_create(name="Spare")[0],
        SharedApp.objects.get_or_create(name="Spare", kind=SharedApp.Software.OTHER)[0],
        invitations.open_invitations().first(),
        EmailAddress.objects.filter(verified=False).first(),
    ]
    return sorted({row.pk for row in rows})


def methods_of(client, path):
    """A view names its methods when it refuses another."""
    allowed = client.generic("TRACE", path).get("Allow", "GET, POST")
    return [method for method in allowed.split(", ") if method not in ("HEAD", "OPTIONS")]


def request(client: Client, method, path, body):
    if method == "GET":
        return client.get(path, {"project": body["project"]} if "project" in body else {})
    if takes_json(path[1:]):
        return getattr(client, method.lower())(path, body, content_type="application/json")
    return getattr(client, method.lower())(path, {name: value for name, value in body.items() if value is not None})


def shows_the_mark(response):
    content = response.getvalue() if not getattr(response, "is_async", False) else b""
    return MARK in (content.decode(errors="replace") + str(response.headers)).lower()
