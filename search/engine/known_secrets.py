"""Masks a secret that is repeated in another message, where no telling words are around it."""

import re
import struct
import zlib
from collections import defaultdict
from uuid import UUID

import numpy as np

from search.engine import digest_format, redaction

# A mark holds the hashes of a secret's start and of the whole secret, its length, and whether it is distinctive.
MARK = struct.Struct("<IIH?")
START = 4  # the start has this many characters, so a shorter secret is not looked for
LONGEST = 300
DISTINCTIVE_LENGTH = 6

_WORD_START = re.compile(r"(?<![A-Za-z0-9])\S")
_RUNS_ON = re.compile(r"[A-Za-z0-9]{2}")


def secret_marks(text: str, digest: bytes) -> bytes:
    """Return the marks by which the secrets in this digest can be recognised elsewhere."""
    spans = np.frombuffer(digest_format.unpack(digest).spans, digest_format.SPAN).tolist()
    secrets = (text[start:end] for start, end, is_secret in spans if is_secret)
    values = dict.fromkeys(value for value in secrets if START <= len(value) <= LONGEST)
    return b"".join(
        MARK.pack(_hashed(value[:START]), _hashed(value), len(value), _is_distinctive(value))
        for value in list(values)[: redaction.REPEATED_SECRETS]
    )


class KnownSecrets:
    """A secret that could be a word or a year is masked only in its own chat. Any other is masked in every chat."""

    def __init__(self) -> None:
        self._by_start: defaultdict[int, set[tuple[int, int, bool, UUID]]] = defaultdict(set)

    def add(self, chat: UUID, marks: bytes) -> None:
        for start, whole, length, is_distinctive in MARK.iter_unpack(marks):
            self._by_start[start].add((whole, length, is_distinctive, chat))

    def remove_chats(self, chats: set[UUID]) -> None:
        kept = ((start, {mark for mark in marks if mark[3] not in chats}) for start, marks in self._by_start.items())
        self._by_start = defaultdict(set, {start: marks for start, marks in kept if marks})

    def masked(self, text: str, chat: UUID) -> str:
        if not self._by_start:
            return text
        found = [
            (at, at + length, True)
            for at in (match.start() for match in _WORD_START.finditer(text))
            for whole, length, is_distinctive, source in self._by_start.get(_hashed(text[at : at + START]), ())
            if _hashed(text[at : at + length]) == whole
            and (is_distinctive or (source == chat and not _RUNS_ON.match(text, at + length - 1)))
        ]
        return redaction.redact(text, (0, len(text)), found) if found else text


def _is_distinctive(value: str) -> bool:
    return len(value) >= DISTINCTIVE_LENGTH and not (value.isalpha() and value[1:].islower())


def _hashed(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
