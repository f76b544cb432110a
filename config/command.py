"""Runs the `remembrancer` command, which is Django's `manage.py` under its installed name."""

import os
import sys


def main() -> None:
    os.umask(0o077)  # Only this user may read the files that the process writes.
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The matrices are small, and requests run in parallel.
    if sys.argv[1:] == ["scheduler"]:  # The scheduler needs none of the apps that Django would load.
        from ops.server import background

        background.run_scheduler()
    elif sys.argv[1:] in ([], ["help"], ["--help"], ["-h"]):
        import django

        from ops.management import overview

        django.setup()
        print(overview.text())
    else:
        from django.core.management import execute_from_command_line

        execute_from_command_line(sys.argv)
