import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from accounts.actor import Actor
from accounts.models import Person
from core.exceptions import NotFound, Unreadable
from memory import reembedding
from memory.models import Memory
from ops import embedding_model, startup
from search import indexing

QUIET_SECONDS = 2  # between two lines of progress


class Command(BaseCommand):
    help = (
        "Gives everyone's notes and past chats the vectors of the model in REMEMBRANCER_EMBEDDING_MODEL. "
        "The server may keep running. If this is stopped, run it again and it carries on."
    )
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        startup.prepare_data()
        startup.prepare_model()
        self._said_at = time.monotonic()
        try:
            failed = self._for_each(list(reembedding.outdated()), "notes", self._convert)
            failed += self._for_each(list(indexing.due()), "past chats", self._index)
        except KeyboardInterrupt:
            raise CommandError("Stopped. Nothing is lost: run this again to carry on.") from None
        if failed:
            raise CommandError("Damaged data could not be opened, and stays as it was. The rest is done.")
        self.stdout.write(f"Everything is embedded with {embedding_model.name(settings.EMBEDDING_MODEL)}.")

    def _for_each(self, memories: list[Memory], part: str, work: Callable[[Actor], None]) -> int:
        """Returns how many failed."""
        failed = 0
        for number, memory in enumerate(memories, 1):
            self._heading = f"Person {number:,} of {len(memories):,}, {part}"
            try:
                work(Actor(memory.person))
                self._say("done")
            except (Person.DoesNotExist, Memory.DoesNotExist, NotFound):
                self._say("the account has been closed")
            except Unreadable:
                self._say(f"damaged (account {memory.pk})")
                failed += 1
        return failed

    def _convert(self, actor: Actor) -> None:
        reembedding.convert(actor, self._report)

    def _index(self, actor: Actor) -> None:
        while indexing.read_batch(actor, newest_first=False):  # the server's worker starts at the other end
            progress = indexing.progress(actor)
            self._report(progress.read, progress.total)

    def _report(self, done: int, total: int) -> None:
        if time.monotonic() - self._said_at > QUIET_SECONDS:
            self._say(f"{done:,} of {total:,}")

    def _say(self, text: str) -> None:
        self._said_at = time.monotonic()
        self.stdout.write(f"{self._heading}: {text}")
        self.stdout.flush()
