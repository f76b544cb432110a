"""Asks the workers, once a second, to look for due jobs. It loads neither the site nor the embedding model."""

import logging.config
import time
from contextlib import suppress

from kombu.connection import Connection

from config import children, settings
from config.queue import app

TICK = 1  # seconds
log = logging.getLogger(__name__)


def run() -> None:
    logging.config.dictConfig(settings.LOGGING)
    children.end_with_parent()
    with suppress(KeyboardInterrupt):
        while True:
            try:
                with app.connection_for_write() as broker:
                    _tick(broker.ensure_connection(max_retries=0))
            except Exception as error:  # each transport has kinds of its own
                log.warning("The queue failed (%s). Jobs wait until it is back.", type(error).__name__)
                time.sleep(5)


def _tick(broker: Connection) -> None:
    while True:
        # Unlike Celery's beat, this piles up nothing while the workers are away.
        if not broker.default_channel.queue_declare(app.conf.task_default_queue).message_count:
            app.send_task("look", connection=broker, ignore_result=True)
        time.sleep(TICK)
