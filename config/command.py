"""The `remembrancer` command, which is Django's `manage.py` under its installed name."""

import os
import sys


def main() -> None:
    os.umask(0o077)  # whatever this process writes is for its user alone
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are small, and requests run side by side
    if sys.argv[1:] == ["scheduler"]:  # Django would load every app for it
        from ops.server import background

        background.run_scheduler()
    else:
        from django.core.management import execute_from_command_line

        execute_from_command_line(sys.argv)
