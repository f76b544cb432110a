"""Celery carries out the jobs that `accounts.jobs` finds due. Its messages hold a job's name and a person's id."""

from typing import Any

from celery import Celery, signals
from django.conf import settings

from accounts import installation, jobs

app = Celery("remembrancer")
app.conf.update(
    task_ignore_result=True,
    broker_connection_retry_on_startup=True,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=0,  # with a limit, a polled broker stalls for seconds between batches
)
app.add_periodic_task(60, app.signature("keep_house"), expires=60)
for job in jobs.JOBS.values():
    app.add_periodic_task(job.every, app.signature("dispatch", [job.name]), job.name, expires=job.every)
if settings.REDIS_URL:
    app.conf.broker_url = settings.REDIS_URL
else:
    app.conf.broker_transport = "config.broker:Transport"
    app.conf.broker_transport_options = {"folder": str(settings.QUEUE_FOLDER)}


@signals.setup_logging.connect
def keep_djangos_logging(**_: Any) -> None:
    """Celery sets up logging of its own unless this signal has a receiver."""


@signals.worker_ready.connect
def start_at_once(**_: Any) -> None:
    """The schedule's first round is a minute away."""
    keep_house.delay()
    for name in jobs.JOBS:
        dispatch.delay(name)


@app.task(name="keep_house")
def keep_house() -> None:
    installation.keep_house()


@app.task(name="dispatch")
def dispatch(name: str) -> None:
    for person_id in jobs.claim(name):
        run.delay(name, str(person_id))


@app.task(name="run")
def run(name: str, person_id: str) -> None:
    jobs.run(name, person_id)
