"""The search index of one person's past chats. It holds no text, and is not safe to share between threads."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from numpy.typing import NDArray

from language.embedder import Vector
from search.engine.query_parser import parse_query
from search.engine.retrieval import Retriever
from search.engine.tables import DigestRow, IndexTables


@dataclass(frozen=True)
class Hit:
    message: int
    chat: UUID
    passage: int
    score: float  # can be compared only within one search


class HistoryIndex:
    def __init__(self) -> None:
        self._tables = IndexTables()

    @property
    def chats(self) -> set[UUID]:
        return set(self._tables.chat_rows)

    @property
    def unshelved(self) -> list[UUID]:
        return self._tables.unshelved

    @property
    def size(self) -> int:
        """Return the memory in use, in bytes."""
        return self._tables.size

    def add(self, rows: Iterable[DigestRow]) -> None:
        """Rows may come in any order. If one digest is unreadable, this raises `ValueError` and adds nothing."""
        self._tables.add(rows)

    def shelve(self, shelves: Mapping[UUID, int]) -> None:
        """Put each chat on a shelf, which is a number from zero up. A search can be limited to some shelves."""
        self._tables.shelve(shelves)

    def remove_chats(self, chat_ids: Iterable[UUID]) -> None:
        self._tables.remove_chats(chat_ids)

    def remove_messages(self, numbers: NDArray) -> None:
        self._tables.remove_messages(numbers)

    def search(
        self,
        query: str,
        embed: Callable[[str], Vector],
        *,
        shelves: Collection[int] | None = None,
        without: UUID | None = None,
        now: datetime,
        include_sensitive: bool,
        limit: int = 10,
    ) -> list[Hit]:
        """Return the best messages, best first. `now` is in the person's time zone. `embed` is called at most once."""
        parsed = parse_query(query, now)
        if parsed is None or limit < 1:
            return []
        visible = self._tables.visible(shelves, without, include_sensitive)
        if not visible.any():
            return []
        retriever = Retriever(self._tables, parsed, visible)
        found = retriever.by_time(limit) if parsed.is_only_a_time else retriever.by_content(embed(parsed.text), limit)
        return [self._hit(row, score) for row, score in found]

    def _hit(self, row: int, score: float) -> Hit:
        number, chat, first, *_ = self._tables.messages.values[self._tables.message_of.values[row]].item()
        return Hit(number, self._tables.chat_ids[chat], row - first, score)
