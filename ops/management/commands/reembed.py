import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from accounts.actor import Actor
from accounts.models import Person
from core.exceptions import NotFound, Unreadable
from memory import reembedding
from memory.models import Memory
from ops import embedding_model, startup
from ops.management.base import OperationsCommand
from search import indexing

PROGRESS_SECONDS = 2  # A line of progress is printed at most this often.


class Command(OperationsCommand):
    help = (
        "Moves everyone to the model in REMEMBRANCER_EMBEDDING_MODEL. "
        "The server may keep running. If this is stopped, run it again and it carries on."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        startup.prepare_data()
        startup.prepare_model()
        self._printed_at = time.monotonic()
        try:
            failed = self._for_each(list(reembedding.outdated()), "notes", self._convert)
            failed += self._for_each(list(indexing.due()), "past chats", self._index)
        except KeyboardInterrupt:
            raise CommandError("Stopped. Nothing is lost: run this again to carry on.") from None
        if failed:
            raise CommandError("Damaged data could not be opened, and stays as it was. The rest is done.")
        self.stdout.write(f"Everything is embedded with {embedding_model.name(settings.EMBEDDING_MODEL)}.")

    def _for_each(self, memories: list[Memory], part: str, work: Callable[[Actor], None]) -> int:
        """Do the work for each person, and return for how many it failed."""
        failed = 0
        for number, memory in enumerate(memories, 1):
            self._heading = f"Person {number:,} of {len(memories):,}, {part}"
            try:
                work(Actor(memory.person))
                self._print("done")
            except (Person.DoesNotExist, Memory.DoesNotExist, NotFound):
                self._print("the account has been closed")
            except Unreadable:
                self._print(f"damaged (account {memory.pk})")
                failed += 1
        return failed

    def _convert(self, actor: Actor) -> None:
        reembedding.convert(actor, self._report)

    def _index(self, actor: Actor) -> None:
        while indexing.read_batch(actor, newest_first=False):  # The server's worker starts with the newest.
            progress = indexing.progress(actor)
            self._report(progress.read, progress.total)

    def _report(self, done: int, total: int) -> None:
        if time.monotonic() - self._printed_at > PROGRESS_SECONDS:
            self._print(f"{done:,} of {total:,}")

    def _print(self, text: str) -> None:
        self._printed_at = time.monotonic()
        self.stdout.write(f"{self._heading}: {text}")
        self.stdout.flush()
