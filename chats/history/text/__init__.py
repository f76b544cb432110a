"""Search of past chats, as plain Python.

`digest` reads a message once. `HistoryIndex` holds one person's digests and finds passages, and `snippet` shows one.
"""

from chats.history.text.digesting import digest
from chats.history.text.index import HistoryIndex, Hit
from chats.history.text.repeats import KnownSecrets, secret_marks
from chats.history.text.showing import safe_title, snippet

__all__ = ["HistoryIndex", "Hit", "KnownSecrets", "digest", "safe_title", "secret_marks", "snippet"]
