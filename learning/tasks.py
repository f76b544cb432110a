from accounts.actor import Actor
from accounts.models import Person
from core.jobs import job
from learning import deleted_notes, runner, schedule


@job(schedule.due, urgent=True)
def learn(person: Person) -> None:
    runner.learn_due(Actor(person))


@job(deleted_notes.obsolete, person_column="memory_id")
def clear_fingerprints(person: Person) -> None:
    deleted_notes.clear_obsolete(Actor(person))
