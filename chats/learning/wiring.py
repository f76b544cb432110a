from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete

from accounts import holdings, jobs
from accounts.models import Person
from chats.learning import deletions, rounds, schedule
from chats.models import Deletion
from memory import change, erasing, preferences
from memory.text import caches


def register() -> None:
    jobs.register(jobs.Job("learn", 1, schedule.due, rounds.learn_due))
    jobs.register(jobs.Job("clear fingerprints", 60, deletions.spent, deletions.clear_spent, "memory_id"))
    holdings.register("deletions", [Deletion], deletions.export)
    change.deleting.connect(deletions.record)
    erasing.erasing_place.connect(schedule.give_up_place)
    for signal in (erasing.wiping, preferences.switched_off):
        signal.connect(schedule.give_up_all)
    for signal in (erasing.erasing_place, erasing.wiping, preferences.switched_off):
        signal.connect(deletions.clear_spent)
    for signal in (change.deleting, erasing.erasing_place, erasing.wiping):
        signal.connect(_forget_words)
    post_delete.connect(_forget_words, Person)


def _forget_words(**_: Any) -> None:
    transaction.on_commit(caches.forget_words)
