import logging
import traceback
from typing import Any

from django.db import DatabaseError

from accounts.errors import Unreadable

# The messages of these hold no text of a person's: the database only ever sees it sealed.
CONTENT_FREE = (DatabaseError, OSError, Unreadable)


class ContentFreeFormatter(logging.Formatter):
    """Shows an exception's type and traceback, but not a message that could quote a note or a chat."""

    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatException(self, ei: Any) -> str:  # noqa: N802
        kind, error, trace = ei
        message = f": {error}" if isinstance(error, CONTENT_FREE) else ""
        return f"{''.join(traceback.format_tb(trace))}{getattr(kind, '__name__', '')}{message}"
