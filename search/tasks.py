from accounts.actor import Actor
from accounts.models import Person
from core.jobs import job
from search import indexing


@job(indexing.due, urgent=True)
def index_past_chats(person: Person) -> None:
    indexing.run(Actor(person))


@job(indexing.queued_without_consent)
def clear_withdrawn_search(person: Person) -> None:
    indexing.clear_queued_without_consent(Actor(person))
