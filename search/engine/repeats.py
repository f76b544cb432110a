"""Masks a secret where it comes up again in another message, with nothing around it to give it away."""

import re
import struct
import zlib
from collections import defaultdict
from uuid import UUID

import numpy as np

from search.engine import blobs, hiding

MARK = struct.Struct("<IIH?")  # hashes of a secret's start and of all of it, its length, and whether it is distinctive
START = 4  # characters, and so the shortest secret that is looked for
LONGEST = 300
DISTINCTIVE_LENGTH = 6

_WORD_START = re.compile(r"(?<![A-Za-z0-9])\S")
_RUNS_ON = re.compile(r"[A-Za-z0-9]{2}")


def secret_marks(text: str, digest: bytes) -> bytes:
    """What it takes to recognise the secrets that the digest found in the text."""
    spans = np.frombuffer(blobs.unpack(digest).spans, blobs.SPAN).tolist()
    secrets = (text[start:end] for start, end, is_secret in spans if is_secret)
    values = dict.fromkeys(value for value in secrets if START <= len(value) <= LONGEST)
    return b"".join(
        MARK.pack(_hashed(value[:START]), _hashed(value), len(value), _is_distinctive(value))
        for value in list(values)[: hiding.REPEATED_SECRETS]
    )


class KnownSecrets:
    """One that may as well be a word or a year is masked in its own chat. Any other is masked in all."""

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
        return hiding.without(text, (0, len(text)), found) if found else text


def _is_distinctive(value: str) -> bool:
    return len(value) >= DISTINCTIVE_LENGTH and not (value.isalpha() and value[1:].islower())


def _hashed(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))
