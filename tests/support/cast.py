"""The people in the tests, and a client that calls the API as one of them."""

import factory

from accounts import people, tokens
from accounts.actor import Actor
from accounts.models import Person
from tests.support.client import Client

PASSWORD = "a long enough passphrase"
LOCAL = {"name": "local-model", "context_window": 8192, "location": "local"}
OUTSIDE = {"name": "outside-model", "context_window": 8192, "location": "outside"}


class PersonFactory(factory.django.DjangoModelFactory):
    class Meta:
        model = Person

    email = factory.Sequence(lambda number: f"person{number}@example.org")
    password = PASSWORD

    @classmethod
    def _create(cls, model_class, **fields):
        return people.create(**fields)


class Caller:
    """Calls the API with one token. A path that starts with no slash is under /api/v1/."""

    def __init__(self, person, name="Test app", **token):
        self.person = person
        self.token = tokens.issue(person, name, **token)
        self.client = Client(headers={"Authorization": f"Bearer {self.token}"})

    @property
    def actor(self):
        return Actor(Person.objects.get(pk=self.person.pk))

    def send(self, method, path, body=None, **headers):
        url = path if path.startswith("/") else f"/api/v1/{path}"
        return getattr(self.client, method.lower())(url, body, content_type="application/json", headers=headers)

    def ok(self, method, path, body=None, **headers):
        response = self.send(method, path, body, **headers)
        assert response.status_code < 300, response.content
        return response.json() if "json" in response.get("Content-Type", "") else response.content.decode()

    def refused(self, method, path, body=None):
        """The code of the refusal."""
        response = self.send(method, path, body)
        assert 400 <= response.status_code < 500, response.content
        return response.json()["code"]

    def add(self, text, **fields):
        return self.ok("POST", "notes/", {"text": text, **fields})

    def texts(self):
        """Newest first."""
        return [note["text"] for note in self.ok("GET", "notes/?page_size=1000")["results"]]

    def project(self, name="Harbour", **fields):
        return self.ok("POST", "projects/", {"name": name, **fields})["id"]

    def chat(self, **fields):
        return self.ok("POST", "chats/", fields)["id"]

    def turn(self, message, chat=None, model=LOCAL):
        return self.ok("POST", f"chats/{chat or self.chat()}/turns/", {"message": message, "model": model})

    def signed_in(self):
        """A client with this person's browser session."""
        client = Client()
        client.force_login(self.person)
        return client
