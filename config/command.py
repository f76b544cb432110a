"""The `remembrancer` command, which is Django's `manage.py` under its installed name."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.umask(0o077)  # whatever this process writes is for its user alone
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and requests run side by side
    execute_from_command_line(sys.argv)
