from accounts.actor import Actor
from accounts.models import Person
from chats import retention
from core.jobs import job


@job(retention.ended_chats)
def delete_temporary_chats(person: Person) -> None:
    retention.delete_ended_chats(Actor(person))


@job(retention.text_past_its_time)
def drop_text(person: Person) -> None:
    retention.drop_text_past_its_time(Actor(person))
