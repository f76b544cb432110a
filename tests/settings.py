"""The product's settings, in a data folder that lasts for one run. DATABASE_URL and REDIS_URL hold as usual."""

import atexit
import os
import shutil
import tempfile
from urllib.parse import urlsplit

os.environ["REMEMBRANCER_HOME"] = tempfile.mkdtemp(prefix="remembrancer-tests-")
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"  # Playwright keeps an event loop in the tests' thread
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
if os.environ.get("REDIS_URL") and (worker := os.environ.get("PYTEST_XDIST_WORKER")):
    # Tests empty the cache, so each of pytest's processes takes a Redis database of its own.
    os.environ["REDIS_URL"] = urlsplit(os.environ["REDIS_URL"])._replace(path=f"/{int(worker[2:]) % 16}").geturl()
atexit.register(shutil.rmtree, os.environ["REMEMBRANCER_HOME"], ignore_errors=True)

from config.settings import *  # noqa: F403
from config.settings import DATABASES

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["TEST"] = {"NAME": DATABASES["default"]["NAME"]}
    options = DATABASES["default"]["OPTIONS"]
    options["init_command"] = options["init_command"].replace("synchronous=FULL", "synchronous=OFF")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
