from functools import partial
from typing import Any

import psycopg
from django.db.backends.postgresql import base

from core.postgresql.watchdog import Watchdog

watchdog = Watchdog()


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> psycopg.Connection:
        return watchdog.connect(partial(super().get_new_connection, conn_params), conn_params)

    def is_usable(self) -> bool:
        return not watchdog.server_is_frozen and super().is_usable()
