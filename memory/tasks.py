from accounts.actor import Actor
from accounts.models import Person
from core.jobs import job
from memory import erasing


@job(erasing.expired, person_column="memory_id")
def delete_expired_notes(person: Person) -> None:
    erasing.delete_expired(Actor(person))
