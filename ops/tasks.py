from celery import shared_task

from ops import drafts


@shared_task
def remove_abandoned_drafts() -> None:
    drafts.remove_abandoned()
