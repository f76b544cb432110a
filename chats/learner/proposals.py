"""From one message to the notes that it is evidence for."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from chats.learner.candidates import Candidate, candidates
from chats.learner.dates import with_real_dates
from chats.learner.judge import durability
from chats.learner.language import UNSPACED, listed
from chats.learner.speech import Turn
from memory.text.tidy import tidy
from memory.text.words import terms

THRESHOLD = 0.6
LONGEST_NOTE = 140
MOST_JUDGED = 40


@dataclass(frozen=True)
class Proposal:
    text: str
    confidence: float


def propose(message: str, said_on: datetime.date, earlier: Sequence[Turn] = ()) -> list[Proposal]:
    """The notes in a user's message. `earlier` is the chat so far as (role, text), oldest first: context only."""
    proposals: list[Proposal] = []
    for candidate in islice(candidates(message, earlier), MOST_JUDGED):
        note = _as_note(candidate, said_on)
        if not note or any(_is_within(note, kept.text) for kept in proposals):
            continue
        if (confidence := durability(candidate)) >= THRESHOLD:
            proposals = [kept for kept in proposals if not _is_within(kept.text, note)]
            proposals.append(Proposal(note, round(confidence, 2)))
    return proposals


def _as_note(candidate: Candidate, said_on: datetime.date) -> str | None:
    text = tidy(with_real_dates(candidate.text, said_on, candidate.language))
    if len(text) > LONGEST_NOTE:
        breaks = listed(candidate.language, "afterthought").finditer(text, LONGEST_NOTE // 4, LONGEST_NOTE)
        text = text[: max((found.start() for found in breaks), default=0)].rstrip(" ,")
    is_phrase = " " in text or candidate.language in UNSPACED
    if not (is_phrase and terms(text)) or "?" in text or "？" in text:
        return None
    return text[0].upper() + text[1:] if text.split()[0].islower() else text


def _is_within(note: str, other: str) -> bool:
    return set(terms(note)) <= set(terms(other))
