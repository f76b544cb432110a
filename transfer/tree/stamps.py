"""A downloaded file's record of the notes that it held. The server keeps nothing about a download.

A stamp is the memory's revision and a short keyed hash of each note's text. The hashes distinguish a line that the
person has added from one whose note has been deleted since.
"""

import base64
import re

from language.tidy import tidy
from memory.models import Memory

_MARK_LENGTH = 8
_STAMP = re.compile(r"(\d{1,18}):([A-Za-z0-9+/]*)")


def write(memory: Memory, texts: list[str]) -> str:
    return f"{memory.revision}:{''.join(mark(memory, text) for text in texts)}"


def read(stamp: str) -> tuple[int, set[str]] | None:
    """Return the revision and the hashes, or None if the stamp is missing or damaged."""
    if not (found := _STAMP.fullmatch(stamp)):
        return None
    return int(found[1]), {found[2][at : at + _MARK_LENGTH] for at in range(0, len(found[2]), _MARK_LENGTH)}


def mark(memory: Memory, text: str) -> str:
    digest = bytes.fromhex(memory.cipher.fingerprint(tidy(text).encode(), "stamp"))
    return base64.b64encode(digest).decode()[:_MARK_LENGTH]
