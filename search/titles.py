"""Decides what a search shows of a chat's title.

Checking ten titles would take longer than the rest of a search, so a verdict is stored with each message.
"""

import hashlib

from chats.models import MAX_TITLE, Chat, Message
from language.tidy import tidy
from search.engine.snippets import safe_title

PLAIN, OFF_RECORD, DOUBTFUL = b"p", b"o", b"d"


def judge(chat: Chat) -> bytes:
    title = chat.title
    if _is_off_record(chat):
        return _verdict(OFF_RECORD, title)
    return _verdict(PLAIN if safe_title(title, include_sensitive=False) == title else DOUBTFUL, title)


def shown(title: str, verdict: bytes, include_sensitive: bool) -> str:
    """Return the title to show. A stored verdict applies only to the title that it was made for."""
    if verdict == _verdict(PLAIN, title):
        return title
    return "" if verdict == _verdict(OFF_RECORD, title) else safe_title(title, include_sensitive)


def _is_off_record(chat: Chat) -> bool:
    """A title is often the start of the first message, which may have been said while memory was off."""
    first = chat.messages.filter(role=Message.Role.USER).order_by("number").first()
    if first is None or not first.off_record:
        return False
    first.person = chat.person
    return tidy(first.content[: 4 * MAX_TITLE]).startswith(chat.title.rstrip("…. "))


def _verdict(kind: bytes, title: str) -> bytes:
    return kind + hashlib.blake2b(title.encode(), digest_size=8).digest()
