from accounts.actor import Actor
from accounts.models import Person
from core.jobs import job
from transfer.conversations import processing, retention


@job(processing.due, urgent=True)
def move_in(person: Person) -> None:
    processing.run(Actor(person))


@job(retention.old_offers)
def delete_old_offers(person: Person) -> None:
    retention.delete_old_offers(Actor(person))


@job(retention.interrupted)
def delete_interrupted_uploads(person: Person) -> None:
    retention.delete_interrupted(Actor(person))
