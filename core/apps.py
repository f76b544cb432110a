from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate
from django.utils.module_loading import autodiscover_modules


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        from core import sqlite_queue
        from core.secure_delete import postgresql

        connection_created.connect(sqlite_queue.install)
        post_migrate.connect(postgresql.stop_sampling, sender=self)
        autodiscover_modules("tasks")  # Every process needs the jobs, to report which are due.
