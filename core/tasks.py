from celery import current_app, shared_task

from core import jobs
from core.scheduler import queue_length


@shared_task
def dispatch(urgent: bool) -> None:
    """Queue a task for each person and job that is due. A queue that has a backlog gets no more."""
    for job in [job for job in jobs.JOBS.values() if job.urgent == urgent]:
        if job.due().exists() and not (urgent and queue_length(current_app, job.task.name)):
            for person_id in jobs.claim(job.name):
                job.task.delay(str(person_id))


@shared_task
def release_lapsed_leases() -> None:
    jobs.release_lapsed()
