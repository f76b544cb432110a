import os
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

from agents import asgi as mcp  # noqa: E402
from ops.server.handler import Handler  # noqa: E402

site = Handler()


async def application(scope: Any, receive: Any, send: Any) -> None:
    await (mcp.application if scope["type"] == "http" and scope["path"] in mcp.PATHS else site)(scope, receive, send)
