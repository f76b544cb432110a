"""The Celery application. Its messages hold a job's name and a person's id, and losing one loses no work."""

from celery import Celery

from config import settings

# Without Celery's fix-ups for Django, which would load the whole site into the scheduler.
app = Celery("remembrancer", fixups=[])
app.conf.update(
    task_default_queue="remembrancer",
    task_ignore_result=True,
    task_publish_retry=False,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    broker_channel_error_retry=True,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_enable_remote_control=False,
    worker_prefetch_multiplier=0,  # with a limit, a polled broker stalls for seconds between batches
)
if settings.REDIS_URL:
    app.conf.broker_url = settings.REDIS_URL
    app.conf.broker_transport_options = {"socket_connect_timeout": 5, "socket_timeout": 10, "socket_keepalive": True}
else:
    app.conf.broker_url, app.conf.broker_transport = "folder", "config.broker:Transport"
    app.conf.broker_transport_options = {"folder": str(settings.QUEUE_FOLDER)}
