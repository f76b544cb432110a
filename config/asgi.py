import os
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

from ops.server import handler  # noqa: E402  (it imports models)

application: Any = handler.application
