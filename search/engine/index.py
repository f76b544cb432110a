"""One person's past chats, ready to search. It holds no text, and is not safe to share between threads."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from numpy.typing import NDArray

from language.embedder import Vector
from search.engine.question import read
from search.engine.scoring import Search
from search.engine.tables import Row, Tables


@dataclass(frozen=True)
class Hit:
    message: int
    chat: UUID
    passage: int
    score: float  # comparable only within one search


class HistoryIndex:
    def __init__(self) -> None:
        self._tables = Tables()

    @property
    def chats(self) -> set[UUID]:
        return set(self._tables.chat_rows)

    @property
    def unshelved(self) -> list[UUID]:
        return self._tables.unshelved

    @property
    def size(self) -> int:
        """In bytes."""
        return self._tables.size

    def add(self, rows: Iterable[Row]) -> None:
        """Rows may come in any order. If one digest is unreadable, this raises `ValueError` and adds nothing."""
        self._tables.add(rows)

    def shelve(self, shelves: Mapping[UUID, int]) -> None:
        """Give chats a number, from zero up, by which a search can choose them."""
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
        """The best messages, best first. `now` is in the person's time zone. `embed` gets the query at most once."""
        question = read(query, now)
        if question is None or limit < 1:
            return []
        visible = self._tables.visible(shelves, without, include_sensitive)
        if not visible.any():
            return []
        search = Search(self._tables, question, visible)
        found = search.by_time(limit) if question.is_only_a_time else search.by_content(embed(question.text), limit)
        return [self._hit(row, score) for row, score in found]

    def _hit(self, row: int, score: float) -> Hit:
        number, chat, first, *_ = self._tables.messages.values[self._tables.message_of.values[row]].item()
        return Hit(number, self._tables.chat_ids[chat], row - first, score)
