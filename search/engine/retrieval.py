"""Ranks messages in three rounds, each slower and narrower than the last.

1. Every passage gets rough points for the signs of its vector, its words and its date.
2. The best few hundred are scored exactly.
3. The best of those, and the messages around them, are scored in context: a reply often has the answer, while the
   message before it has the words.
"""

import numpy as np
from numpy.typing import NDArray

from language.embedder import Vector
from search.engine.query_parser import ParsedQuery
from search.engine.scorers import KeywordScorer, SemanticScorer, date_scores
from search.engine.tables import NONE, IndexTables

ScoredRow = tuple[int, float]  # a passage's row, and its message's score

SCORE_ALL_BELOW = 1_000
SHORTLIST = 400
SEEDS = 40
PASSAGES_OF_A_NEIGHBOUR = 8

# A weight of 1 equals one standard deviation of semantic similarity. "By rarity" means that rare words count more.
PASSAGE_WORDS = 3.0  # by rarity. It picks the passages, and sets how strong a message is as context
SNIPPET_WORDS = 0.7  # by rarity. It is low, since a message repeats its subject's words in most passages
ROUGH_WORDS = 5.0  # by rarity. It replaces all the other weights of words in the first round
EVERY_WORD = 3.0  # this finds a name or a number that means nothing to the model
OWN_WORDS = 1.5  # by rarity
WORD_COUNT = 1.3
WORDS_NEARBY = 2.1  # by rarity, within two messages
OTHER_SCRIPTS = 3.0  # multiplies words and dates: the built-in model finds all texts of another script alike
DATE = 6.0
QUESTION_BEFORE = 0.4
TWO_AWAY = 0.15
CHAT = 0.6
UNRELATED = 0.18  # below this cosine, a message needs a matching word or neighbour, unless the query names a date
SUBSTANCE, ENOUGH_TERMS = 0.8, 30  # "thanks!" is rarely what someone is looking for


class Retriever:
    def __init__(self, tables: IndexTables, query: ParsedQuery, visible: NDArray[np.bool_]) -> None:
        self._tables, self._query, self._visible = tables, query, visible
        self._rows = np.flatnonzero(visible)
        self._boost = 1.0 if query.is_latin else OTHER_SCRIPTS
        self._timely = np.zeros(len(tables.times), np.float32)
        if query.periods:
            messages = np.zeros(len(tables.times), np.bool_)
            messages[tables.message_of.values[self._rows]] = True
            self._timely = date_scores(tables.times.values, query.periods, messages)

    def by_time(self, limit: int) -> list[ScoredRow]:
        """List the first message of each chat in the period, latest chat first, then the second of each, and so on."""
        tables = self._tables
        rows = self._rows[self._timely[tables.message_of.values[self._rows]] == 1]
        messages, firsts = np.unique(tables.message_of.values[rows], return_index=True)
        chats = tables.messages.values["chat"][messages]
        order = np.lexsort((tables.messages.values["number"][messages], chats))
        turns = np.arange(len(order)) - chats[order].searchsorted(chats[order])
        chosen = order[np.lexsort((-tables.times.values[messages[order]], turns))[:limit]]
        return [(row, 1 / rank) for rank, row in enumerate(rows[firsts[chosen]].tolist(), 1)]

    def by_content(self, vector: Vector, limit: int) -> list[ScoredRow]:
        meaning = SemanticScorer(self._tables.vectors, vector, self._rows)
        words = KeywordScorer(self._tables, self._query.stems, self._visible, len(self._rows))
        rows = self._rows if len(self._rows) < SCORE_ALL_BELOW else self._shortlist(meaning, words)
        messages = self._tables.message_of.values[rows]
        held = words.held_by(rows)
        literal = PASSAGE_WORDS * words.rarities @ held + EVERY_WORD * words.completeness(held)
        scores = meaning.of(rows) + self._boost * (literal + DATE * self._timely[messages])
        order = np.argsort(-scores, kind="stable")
        best_of_each = order[np.sort(np.unique(messages[order], return_index=True)[1])]
        seeds = rows[best_of_each[: max(SEEDS, limit)]]
        return self._in_context(self._with_neighbours(seeds), meaning, words, limit)

    def _shortlist(self, meaning: SemanticScorer, words: KeywordScorer) -> NDArray:
        points, unit = meaning.roughly()
        unit *= self._boost
        for holders, rarity in zip(words.holders, words.rarities.tolist(), strict=True):
            points[holders] += round(unit * ROUGH_WORDS * rarity)
        if self._query.periods:
            points += (self._timely * (unit * DATE)).astype(np.int16).take(self._tables.message_of.values)
        # Selecting among all rows is slow, so a sample first gives a floor that about 2 × SHORTLIST rows reach.
        step = max(1, min(len(self._rows) // (4 * SHORTLIST), 16))
        sample, rank = points[self._rows[::step]], 2 * SHORTLIST // step
        floor = np.partition(sample, -rank)[-rank] if rank < len(sample) else 0
        rows = np.flatnonzero((points >= floor) & self._visible)
        return np.sort(rows[np.argsort(-points[rows], kind="stable")[:SHORTLIST]])

    def _with_neighbours(self, seeds: NDArray) -> NDArray:
        """Return the seeds, and the opening passages of every message that is at most two away from a seed."""
        table = self._tables.messages.values
        messages = self._tables.message_of.values[seeds]
        for _ in range(2):
            messages = np.concatenate([messages, table["before"][messages], table["after"][messages]])
            messages = messages[messages != NONE]
        near = table[_distinct(messages)]
        offsets = np.arange(PASSAGES_OF_A_NEIGHBOUR)
        rows = (near["first"][:, None] + offsets)[offsets < near["count"][:, None]]
        return _distinct(np.concatenate([seeds, rows[self._visible[rows]]]))

    def _in_context(self, rows: NDArray, meaning: SemanticScorer, words: KeywordScorer, limit: int) -> list[ScoredRow]:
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
        if self._query.is_latin:
            shown = np.lexsort((-closeness - SNIPPET_WORDS * rarity - complete, owners))[starts]

        # An extra column of zeros stands for a neighbour that is not among these messages.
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
        related = (close | close[before] | close[after] | nearby.any(axis=0))[:-1] | bool(self._query.periods)
        order = np.lexsort((-self._tables.times.values[messages], -scores))
        chosen = order[related[order]][:limit]
        return list(zip(rows[shown[chosen]].tolist(), scores[chosen].tolist(), strict=True))


def _distinct(values: NDArray) -> NDArray:
    """Do what `np.unique` does. That function is several times slower on so few values."""
    values = np.sort(values)
    return values[np.diff(values, prepend=NONE) > 0]


def _places(wanted: NDArray, messages: NDArray) -> NDArray:
    """Find each wanted message's position. A missing one, and an extra one at the end, get `len(messages)`."""
    places = messages.searchsorted(wanted)
    return np.append(np.where(messages.take(places, mode="clip") == wanted, places, len(messages)), len(messages))
