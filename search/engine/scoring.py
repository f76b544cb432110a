"""Ranks messages in three rounds, each dearer and narrower than the last.

1. Every passage gets rough points for its signs, its words and its date.
2. The best few hundred are scored exactly.
3. The best of those, and the messages around them, are scored in context: a reply often has the answer, while the
   message before it has the words.
"""

import numpy as np
from numpy.typing import NDArray

from language.embedder import Vector
from search.engine.question import Question
from search.engine.signals import Meaning, Words, timeliness
from search.engine.tables import NONE, Tables

Found = tuple[int, float]  # a passage's row, and its message's score

SCORE_ALL_BELOW = 1_000
SHORTLIST = 400
SEEDS = 40
PASSAGES_OF_A_NEIGHBOUR = 8

# A weight of 1 is one standard deviation of meaning.
PASSAGE_WORDS = 3.0  # by rarity; picks the passages, and says how strong a message is as context
SNIPPET_WORDS = 0.7  # by rarity; within one message the subject's words are everywhere, so meaning picks the snippet
ROUGH_WORDS = 5.0  # by rarity; stands for all the weights of words in the first round
EVERY_WORD = 3.0  # so that a name or a number is found even where it means nothing to the model
OWN_WORDS = 1.5  # by rarity
WORD_COUNT = 1.3
WORDS_NEARBY = 2.1  # by rarity, within two messages
OTHER_SCRIPTS = 3.0  # multiplies words and dates: the built-in model finds all texts of another script alike
DATE = 6.0
QUESTION_BEFORE = 0.4
TWO_AWAY = 0.15
CHAT = 0.6
UNRELATED = 0.18  # the cosine below which a message needs a word or a neighbour, unless a date is sought
SUBSTANCE, ENOUGH_TERMS = 0.8, 30  # "thanks!" is rarely what someone is looking for


class Search:
    def __init__(self, tables: Tables, question: Question, visible: NDArray[np.bool_]) -> None:
        self._tables, self._question, self._visible = tables, question, visible
        self._rows = np.flatnonzero(visible)
        self._boost = 1.0 if question.is_latin else OTHER_SCRIPTS
        self._timely = np.zeros(len(tables.times), np.float32)
        if question.periods:
            messages = np.zeros(len(tables.times), np.bool_)
            messages[tables.message_of.values[self._rows]] = True
            self._timely = timeliness(tables.times.values, question.periods, messages)

    def by_time(self, limit: int) -> list[Found]:
        """The first message of each chat in the period, the latest chat first; then the second of each, and so on."""
        tables = self._tables
        rows = self._rows[self._timely[tables.message_of.values[self._rows]] == 1]
        messages, firsts = np.unique(tables.message_of.values[rows], return_index=True)
        chats = tables.messages.values["chat"][messages]
        order = np.lexsort((tables.messages.values["number"][messages], chats))
        turns = np.arange(len(order)) - chats[order].searchsorted(chats[order])
        chosen = order[np.lexsort((-tables.times.values[messages[order]], turns))[:limit]]
        return [(row, 1 / rank) for rank, row in enumerate(rows[firsts[chosen]].tolist(), 1)]

    def by_content(self, vector: Vector, limit: int) -> list[Found]:
        meaning = Meaning(self._tables.vectors, vector, self._rows)
        words = Words(self._tables, self._question.stems, self._visible, len(self._rows))
        rows = self._rows if len(self._rows) < SCORE_ALL_BELOW else self._shortlist(meaning, words)
        messages = self._tables.message_of.values[rows]
        held = words.held_by(rows)
        literal = PASSAGE_WORDS * words.rarities @ held + EVERY_WORD * words.completeness(held)
        scores = meaning.of(rows) + self._boost * (literal + DATE * self._timely[messages])
        order = np.argsort(-scores, kind="stable")
        best_of_each = order[np.sort(np.unique(messages[order], return_index=True)[1])]
        seeds = rows[best_of_each[: max(SEEDS, limit)]]
        return self._in_context(self._with_neighbours(seeds), meaning, words, limit)

    def _shortlist(self, meaning: Meaning, words: Words) -> NDArray:
        points, unit = meaning.roughly()
        unit *= self._boost
        for holders, rarity in zip(words.holders, words.rarities.tolist(), strict=True):
            points[holders] += round(unit * ROUGH_WORDS * rarity)
        if self._question.periods:
            points += (self._timely * (unit * DATE)).astype(np.int16).take(self._tables.message_of.values)
        # Selecting among all rows is slow, so a sample first gives a floor that about twice enough of them reach.
        step = max(1, min(len(self._rows) // (4 * SHORTLIST), 16))
        sample, rank = points[self._rows[::step]], 2 * SHORTLIST // step
        floor = np.partition(sample, -rank)[-rank] if rank < len(sample) else 0
        rows = np.flatnonzero((points >= floor) & self._visible)
        return np.sort(rows[np.argsort(-points[rows], kind="stable")[:SHORTLIST]])

    def _with_neighbours(self, seeds: NDArray) -> NDArray:
        """The seeds, and the opening passages of every message within two of one."""
        table = self._tables.messages.values
        messages = self._tables.message_of.values[seeds]
        for _ in range(2):
            messages = np.concatenate([messages, table["before"][messages], table["after"][messages]])
            messages = messages[messages != NONE]
        near = table[_distinct(messages)]
        offsets = np.arange(PASSAGES_OF_A_NEIGHBOUR)
        rows = (near["first"][:, None] + offsets)[offsets < near["count"][:, None]]
        return _distinct(np.concatenate([seeds, rows[self._visible[rows]]]))

    def _in_context(self, rows: NDArray, meaning: Meaning, words: Words, limit: int) -> list[Found]:
        owners = self._tables.message_of.values[rows]
        starts = np.flatnonzero(np.diff(owners, prepend=NONE))
        messages = owners[starts]
        table = self._tables.messages.values[messages]

        held, closeness = words.held_by(rows), meaning.of(rows)
        rarity = self._boost * words.rarities @ held
        strength = closeness + PASSAGE_WORDS * rarity
        complete = self._boost * EVERY_WORD * words.completeness(held)
        best = np.lexsort((-strength - complete, owners))[starts]
        shown = best
        if self._question.is_latin:
            shown = np.lexsort((-closeness - SNIPPET_WORDS * rarity - complete, owners))[starts]

        # One more column, of nothing, stands for a neighbour that is not among these messages.
        before, after = _places(table["before"], messages), _places(table["after"], messages)
        lent = np.append(np.maximum(strength[best] - 1, 0), 0)
        holds = np.zeros((len(held), len(messages) + 1), np.bool_)
        holds[:, :-1] = np.logical_or.reduceat(held, starts, axis=1)
        nearby = holds
        for _ in range(2):
            nearby = nearby | nearby[:, before] | nearby[:, after]
        of_chat = np.zeros(table["chat"].max() + 1)
        np.maximum.at(of_chat, table["chat"], lent[:-1])

        context = QUESTION_BEFORE * (lent * np.append(table["asks"], False))[before]
        context += TWO_AWAY * (lent[before[before]] + lent[after[after]])
        context += self._boost * (WORD_COUNT * words.shares @ holds + WORDS_NEARBY * words.rarities @ nearby)
        scores = (closeness + OWN_WORDS * rarity + complete)[best] + context[:-1] + CHAT * of_chat[table["chat"]]
        scores += SUBSTANCE * np.log1p(np.minimum(table["terms"], ENOUGH_TERMS))
        scores += self._boost * DATE * self._timely[messages]
        close = np.append(np.maximum.reduceat(closeness, starts) >= meaning.score_of(UNRELATED), False)
        related = (close | close[before] | close[after] | nearby.any(axis=0))[:-1] | bool(self._question.periods)
        order = np.lexsort((-self._tables.times.values[messages], -scores))
        chosen = order[related[order]][:limit]
        return list(zip(rows[shown[chosen]].tolist(), scores[chosen].tolist(), strict=True))


def _distinct(values: NDArray) -> NDArray:
    """As `np.unique`, which is several times slower on so few."""
    values = np.sort(values)
    return values[np.diff(values, prepend=NONE) > 0]


def _places(wanted: NDArray, messages: NDArray) -> NDArray:
    """Where each wanted message is among the sorted messages. A missing one, and one more at the end, lie past them."""
    places = messages.searchsorted(wanted)
    return np.append(np.where(messages.take(places, mode="clip") == wanted, places, len(messages)), len(messages))
