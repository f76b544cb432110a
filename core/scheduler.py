"""Celery's beat, for a schedule that ticks every second."""

import logging
from typing import Any

from celery import Celery, beat

MAX_BACKLOG = 50  # messages

log = logging.getLogger(__name__)


class Scheduler(beat.Scheduler):
    """Keeps no file, and piles up no messages while the workers are away."""

    def apply_entry(self, entry: beat.ScheduleEntry, producer: Any = None) -> None:
        try:
            if queue_length(self.app, entry.task) < MAX_BACKLOG:
                self.app.send_task(entry.task, entry.args, entry.kwargs, ignore_result=True, **entry.options)
        except Exception as error:  # each transport has kinds of its own
            log.warning("The queue failed (%s). Jobs wait until it is back.", type(error).__name__)


def queue_length(app: Celery, task_name: str) -> int:
    """How many messages wait in the queue that this task goes to."""
    queue = app.amqp.router.route({}, task_name)["queue"].name
    with app.pool.acquire(block=True) as broker:
        return broker.ensure_connection(max_retries=0).default_channel.queue_declare(queue).message_count
