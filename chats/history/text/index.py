"""One person's past chats, ready to search. It holds no text."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

import numpy as np

from chats.history.text import blobs
from chats.history.text.columns import Column
from chats.history.text.postings import Postings
from chats.history.text.terms import hashed_terms
from chats.history.text.vectors import Vectors
from memory.text.embedder import Vector
from memory.text.ranking import best


@dataclass(frozen=True)
class Hit:
    message: int
    chat: UUID
    passage: int
    score: float


class HistoryIndex:
    def __init__(self) -> None:
        self._rows: list[tuple[int, UUID, int]] = []
        self._flags = Column(np.uint8)
        self._postings = Postings()
        self._vectors: Vectors | None = None
        self.chats: set[UUID] = set()

    @property
    def size(self) -> int:
        return self._postings.size + (self._vectors.size if self._vectors else 0)

    def add(self, rows: Iterable[tuple[int, UUID, float, bytes]]) -> None:
        for number, chat, _, blob in rows:
            parts = blobs.unpack(blob)
            table = np.frombuffer(parts.passages, blobs.PASSAGE)
            self.chats.add(chat)
            if len(table):
                held = np.arange(len(self._rows), len(self._rows) + len(table), dtype=np.uint32)
                self._rows += [(number, chat, passage) for passage in range(len(table))]
                self._vectors = self._vectors or Vectors(parts.dimensions)
                self._vectors.add(np.frombuffer(parts.vectors, np.int8).reshape(len(table), -1), table["scale"])
                self._flags.extend(table["flags"])
                self._postings.add(np.frombuffer(parts.terms, blobs.TERM), held.repeat(table["terms"]))

    def remove_chats(self, chat_ids: Iterable[UUID]) -> None:
        gone = set(chat_ids)
        self.chats -= gone
        self._flags.values[[row for row, (_, chat, _) in enumerate(self._rows) if chat in gone]] = 0

    def search(
        self,
        query: str,
        embed: Callable[[str], Vector],
        *,
        chats: Collection[UUID] | None = None,
        without: Collection[UUID] = (),
        now: datetime,
        include_sensitive: bool,
        limit: int = 10,
    ) -> list[Hit]:
        if not self._vectors or len(query) > 2_000 or not any(map(str.isalnum, query)):
            return []
        scores = self._vectors.cosines(embed(query), np.arange(len(self._rows)))
        for rows in self._postings.rows(hashed_terms(query)):
            scores[rows] += 0.03 * np.log(len(scores) / max(len(rows), 1))
        wanted = blobs.Flag.WITH_SENSITIVE if include_sensitive else blobs.Flag.WITHOUT_SENSITIVE
        hits: dict[int, Hit] = {}
        for row in best(scores, self._flags.values & int(wanted) > 0):
            number, chat, passage = self._rows[row]
            if len(hits) < limit and chat not in without and (chats is None or chat in chats):
                hits.setdefault(number, Hit(number, chat, passage, float(scores[row])))
        return list(hits.values())
