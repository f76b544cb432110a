"""Settings, URLs and the entry points of the command, the web server and Celery."""
