"""The arrays behind an index: a row for each message, and a row for each passage."""

from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from uuid import UUID

import numpy as np
from numpy.typing import NDArray

from search.engine import digest_format
from search.engine.columns import Column
from search.engine.postings import Postings
from search.engine.vectors import QuantizedVectors

DigestRow = tuple[int, UUID, float, bytes]  # a message's number, chat, POSIX time and digest

NONE = -1  # stands for the missing neighbour at either end of a chat
CHAT_BYTES = 300  # Python uses about this much memory for one chat's id

MESSAGE = np.dtype(
    [
        ("number", np.int64),
        ("chat", np.int32),
        ("first", np.int32),  # the row of its first passage
        ("count", np.int32),
        ("before", np.int32),
        ("after", np.int32),
        ("terms", np.int32),
        ("asks", np.bool_),
    ],
    align=True,
)


class IndexTables:
    def __init__(self) -> None:
        self.chat_rows: dict[UUID, int] = {}
        self.chat_ids: dict[int, UUID] = {}
        self._shelves = array("i")  # for each chat
        self.messages = Column(MESSAGE)
        self.times = Column(np.float64)
        # These have a row for each passage.
        self.message_of = Column(np.intp)
        self.chat_of = Column(np.intp)
        self.flags = Column(np.uint8)  # zero once it is removed
        self.vectors = QuantizedVectors(0)
        self.postings = Postings()

    @property
    def size(self) -> int:
        parts = (self.messages, self.times, self.message_of, self.chat_of, self.flags, self.vectors, self.postings)
        return sum(part.size for part in parts) + CHAT_BYTES * len(self.chat_rows)

    @property
    def unshelved(self) -> list[UUID]:
        rows = np.flatnonzero(np.frombuffer(self._shelves, np.intc) == NONE).tolist()
        return [self.chat_ids[row] for row in rows if row in self.chat_ids]

    def add(self, rows: Iterable[DigestRow]) -> None:
        read = list(rows)
        if not read:
            return
        parts = [digest_format.unpack(digest) for _, _, _, digest in read]
        passages = np.frombuffer(b"".join([part.passages for part in parts]), digest_format.PASSAGE)
        counts = (
            np.array([part.vectors_at - digest_format.HEADER.size for part in parts]) // digest_format.PASSAGE.itemsize
        )
        first_row, ends = len(self.flags), counts.cumsum()

        messages = np.zeros(len(read), MESSAGE)
        messages["number"] = [number for number, _, _, _ in read]
        messages["count"], messages["first"] = counts, first_row + ends - counts
        messages["chat"] = [self._chat_row(chat) for _, chat, _, _ in read]
        messages["terms"] = np.array([part.spans_at - part.terms_at for part in parts]) // digest_format.TERM.itemsize
        messages["asks"][counts > 0] = passages["flags"][ends[counts > 0] - 1] & int(digest_format.PassageFlag.ASKS)

        self._add_vectors(parts, counts, passages["scale"])
        holders = np.arange(first_row, first_row + len(passages), dtype=np.uint32).repeat(passages["terms"])
        self.postings.add(np.frombuffer(b"".join([part.terms for part in parts]), digest_format.TERM), holders)
        self.message_of.extend(np.arange(len(self.messages), len(self.messages) + len(read)).repeat(counts))
        self.chat_of.extend(messages["chat"].repeat(counts))
        self.flags.extend(passages["flags"])
        self.messages.extend(messages)
        self.times.extend([time for _, _, time, _ in read])
        self._link(messages["chat"])

    def remove_chats(self, chats: Iterable[UUID]) -> None:
        """Wipe the chats' terms and vectors. The empty rows stay until the index is next loaded."""
        gone = [self.chat_rows.pop(chat) for chat in list(chats) if chat in self.chat_rows]
        for row in gone:
            del self.chat_ids[row]
        if gone:
            self._erase(np.flatnonzero(np.isin(self.chat_of.values, gone)))

    def remove_messages(self, numbers: NDArray) -> None:
        rows = np.flatnonzero(np.isin(self.messages.values["number"], numbers))
        self._erase_messages(rows)
        self._link(self.messages.values["chat"][rows])

    def shelve(self, shelves: Mapping[UUID, int]) -> None:
        for chat, shelf in shelves.items():
            if (row := self.chat_rows.get(chat)) is not None:
                self._shelves[row] = shelf

    def visible(self, shelves: Collection[int] | None, without: UUID | None, sensitive: bool) -> NDArray[np.bool_]:
        """Return a mask of the passages that a search may read."""
        wanted = digest_format.PassageFlag.WITH_SENSITIVE if sensitive else digest_format.PassageFlag.WITHOUT_SENSITIVE
        visible = self.flags.values & int(wanted) != 0
        allowed = np.full(len(self._shelves), shelves is None)
        for shelf in shelves or ():
            allowed |= np.frombuffer(self._shelves, np.intc) == shelf
        if without in self.chat_rows:
            allowed[self.chat_rows[without]] = False
        if not allowed.all():
            visible &= allowed.take(self.chat_of.values)
        return visible

    def _chat_row(self, chat: UUID) -> int:
        row = self.chat_rows.setdefault(chat, len(self._shelves))
        if row == len(self._shelves):
            self.chat_ids[row] = chat
            self._shelves.append(NONE)
        return row

    def _add_vectors(self, parts: Collection[digest_format.UnpackedDigest], counts: NDArray, scales: NDArray) -> None:
        """While a change of model is under way, digests of another width are found by their words alone."""
        if not self.vectors.dimensions:
            widths = Counter(part.dimensions for part in parts if part.dimensions)
            self.vectors = QuantizedVectors(max(widths, key=widths.__getitem__, default=0))
            self.vectors.add(np.zeros((len(self.flags), self.vectors.dimensions), np.int8), np.zeros(len(self.flags)))
        width = self.vectors.dimensions
        fits = [part.dimensions == width for part in parts]
        blocks = zip(parts, fits, counts.tolist(), strict=True)
        joined = b"".join([part.vectors if fit else bytes(count * width) for part, fit, count in blocks])
        self.vectors.add(np.frombuffer(joined, np.int8).reshape(len(scales), width), scales * np.repeat(fits, counts))

    def _link(self, chats: NDArray) -> None:
        """Join these chats' messages to their neighbours. A message that came twice keeps its later digest."""
        messages = self.messages.values
        touched = np.zeros(len(self._shelves), np.bool_)
        touched[chats] = True
        rows = np.flatnonzero(touched[messages["chat"]] & (messages["count"] > 0))
        rows = rows[np.lexsort((messages["number"][rows], messages["chat"][rows]))]
        same_chat = np.diff(messages["chat"][rows]) == 0
        replaced = rows[:-1][same_chat & (np.diff(messages["number"][rows]) == 0)]
        if len(replaced):
            self._erase_messages(replaced)
            self._link(chats)
            return
        messages["before"][rows] = messages["after"][rows] = NONE
        messages["after"][rows[:-1][same_chat]] = rows[1:][same_chat]
        messages["before"][rows[1:][same_chat]] = rows[:-1][same_chat]

    def _erase_messages(self, rows: NDArray) -> None:
        self.messages.values["count"][rows] = 0
        self._erase(np.flatnonzero(np.isin(self.message_of.values, rows)))

    def _erase(self, passages: NDArray) -> None:
        if self.flags.values[passages].any():
            self.flags.values[passages] = 0
            self.vectors.erase(passages)
            self.postings.keep(self.flags.values != 0)
