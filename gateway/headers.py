"""What an app's headers say about a request."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from uuid import UUID

from core.exceptions import Refusal

# An app sends one of these when it has no value, or when a placeholder's name is misspelt.
_NO_VALUE = re.compile(r"|null|none|nil|undefined|new|[0-]{32,36}|\$\w+|%\w+%|<.*>|.*[{}].*", re.IGNORECASE)


@dataclass(frozen=True)
class ChatHeaders:
    chat: str
    project: UUID | None
    temporary: bool
    task: bool  # The app asks for a title, tags or the like.
    channel: bool  # Several people read the answer.

    @classmethod
    def of(cls, headers: Mapping[str, str]) -> "ChatHeaders":
        chat = first_value(headers, "X-Chat-Id", "X-OpenWebUI-Chat-Id")
        # Anything but a clear "no" means temporary, so that a mistake in an app's settings stores nothing.
        temporary = headers.get("X-Temporary-Chat", "").strip().lower() not in ("", "false", "0", "no")
        return cls(
            chat,
            _project(headers.get("X-Project-Id", "").strip()),
            temporary or chat.partition(":")[0] in ("temporary", "local"),
            bool(first_value(headers, "X-Task", "X-OpenWebUI-Task")),
            chat.startswith("channel:"),
        )


def first_value(headers: Mapping[str, str], *names: str) -> str:
    """Return the first real value among these headers. Accepting a placeholder would mix up everyone who sends it."""
    return next((text for name in names if not _NO_VALUE.fullmatch(text := headers.get(name, "").strip())), "")


def _project(text: str) -> UUID | None:
    try:
        return UUID(text) if text else None
    except ValueError:
        raise Refusal("invalid", "X-Project-Id must be the id of one of your projects.") from None
