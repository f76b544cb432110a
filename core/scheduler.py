"""Celery's beat, for a schedule that ticks every second."""

import logging
from typing import Any

from celery import Celery, beat

MAX_BACKLOG = 50  # Nothing is added to a queue with this many messages.

log = logging.getLogger(__name__)


class Scheduler(beat.Scheduler):
    """Keeps no schedule file, and does not pile up messages while the workers are down."""

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        try:
            if queue_length(self.app, entry.task) < MAX_BACKLOG:
                self.app.send_task(entry.task, entry.args, entry.kwargs, ignore_result=True, **entry.options)
        except Exception as error:  # Each transport raises its own exception types.
            log.warning("The queue failed (%s). Jobs wait until it is back.", type(error).__name__)


def queue_length(app: Celery, task_name: str) -> int:
    """Return how many messages wait in this task's queue."""
    queue = app.amqp.router.route({}, task_name)["queue"].name
    with app.pool.acquire(block=True) as broker:
        return broker.ensure_connection(max_retries=0).default_channel.queue_declare(queue).message_count
