from accounts.actor import Actor
from accounts.models import Person
from chats import retention
from core.jobs import job


@job(retention.expired_chats)
def delete_temporary_chats(person: Person) -> None:
    retention.delete_expired_chats(Actor(person))


@job(retention.expired_text)
def drop_text(person: Person) -> None:
    retention.drop_expired_text(Actor(person))
