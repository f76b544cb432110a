"""From one message to the notes that it is evidence for."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from language.extraction.candidates import REMARK, NoteCandidate, candidates
from language.extraction.dates import with_real_dates
from language.extraction.frames import in_frames
from language.extraction.judge import durability
from language.extraction.language import UNSPACED, listed
from language.extraction.references import joined
from language.extraction.speech import Turn, context, is_playing, marked_speech
from language.sentences import sentences
from language.tidy import tidy
from language.words import terms

THRESHOLD = 0.75
JOINING_THRESHOLD = 0.3  # a doubtful clause is no note, but may hold what a sure one beside it is about
FURTHER_THRESHOLD = 0.85  # beside a surer fact, a doubtful one is mostly a remark on it
LONGEST_NOTE = 140
MOST_JUDGED = 40


@dataclass(frozen=True)
class Proposal:
    text: str
    confidence: float
    # A language model gives these too: when the note matters, and which of the notes that it was shown this overturns.
    cues: str = ""
    replaces: int | None = None


@dataclass(frozen=True)
class _Fact:
    candidate: NoteCandidate
    note: str
    confidence: float


def propose(message: str, said_on: datetime.date, earlier: Sequence[Turn] = ()) -> list[Proposal]:
    """The notes in a user's message. `earlier` is the chat so far as (role, text), oldest first: context only."""
    facts: list[_Fact] = []
    speech = marked_speech(message, earlier)
    for candidate in islice(candidates(speech, earlier), MOST_JUDGED):
        note = _as_note(candidate, said_on)
        if not note or any(kept.confidence >= THRESHOLD and _restates(candidate, note, kept) for kept in facts):
            continue
        if (confidence := durability(candidate)) >= JOINING_THRESHOLD:
            facts = _with(_Fact(candidate, note, 0 if candidate.form == REMARK else confidence), facts)
    best = max((fact.confidence for fact in facts), default=0)
    bar = max(THRESHOLD, min(FURTHER_THRESHOLD, best))
    sure = [fact for fact in facts if fact.confidence >= bar]
    framed = in_frames(sentences(speech), {fact.candidate.sentence for fact in sure}, earlier) if sure else set()
    own = [fact for fact in sure if fact.candidate.sentence not in framed]
    return [Proposal(_capitalised(fact.note), round(fact.confidence, 2)) for fact in own]


def propose_for_chat(messages: Iterable[tuple[str, str, datetime.date]]) -> Iterator[tuple[int, Proposal]]:
    """The notes in a whole chat, given as (role, text, date), each with the position of its message."""
    earlier: list[Turn] = []
    for position, (role, text, said_on) in enumerate(messages):
        if role == "user":
            yield from ((position, proposal) for proposal in propose(text, said_on, earlier))
        if role in ("user", "assistant"):
            earlier.append((role, text))
            earlier = context(earlier, is_playing(earlier))


def _with(fact: _Fact, facts: list[_Fact]) -> list[_Fact]:
    """The facts and one more, which replaces those that it repeats or joins the one that it enlarges on."""
    repeated = [
        kept for kept in facts if _is_within(kept.note, fact.note) or _restates(fact.candidate, fact.note, kept)
    ]
    if repeated:
        is_surer = fact.confidence >= min(THRESHOLD, max(kept.confidence for kept in repeated))
        return [*(kept for kept in facts if kept not in repeated), fact] if is_surer else facts
    if facts and _enlarges(fact.candidate, facts[-1].candidate):
        note = joined(facts[-1].note, fact.candidate.link, fact.note, fact.candidate.language)
        if len(note) <= LONGEST_NOTE:
            return [*facts[:-1], _Fact(fact.candidate, note, max(fact.confidence, facts[-1].confidence))]
    return [*facts, fact]


def _restates(candidate: NoteCandidate, note: str, kept: _Fact) -> bool:
    """Whether the note adds nothing. A mention rewords part of its own clause, so half its words are enough."""
    if candidate.form != "mention" or candidate.sentence != kept.candidate.sentence:
        return _is_within(note, kept.note)
    words = set(terms(note))
    return 2 * len(words & set(terms(kept.note))) >= len(words)


def _enlarges(later: NoteCandidate, first: NoteCandidate) -> bool:
    """Whether the two are one fact. Facts that can change apart get a note each, so that one can be overturned."""
    code, pair = later.language, (later, first)
    if later.sentence - first.sentence > 1 or code != first.language:
        return False
    if later.sentence != first.sentence:
        are_on_style = all(listed(code, "style").search(each.text) or each.form == "instruction" for each in pair)
        is_result = later.form == "instruction" and listed(code, "consequence").search(later.link)
        return later.form != first.form and bool(are_on_style or is_result)
    if "instruction" in (later.form, first.form) or listed(code, "consequence").search(later.link):
        return True
    return not all(listed(code, "separate").search(each.text) for each in pair)


def _as_note(candidate: NoteCandidate, said_on: datetime.date) -> str | None:
    text = tidy(with_real_dates(candidate.text, said_on, candidate.language))
    if len(text) > LONGEST_NOTE:
        breaks = listed(candidate.language, "afterthought").finditer(text, LONGEST_NOTE // 4, LONGEST_NOTE)
        text = text[: max((found.start() for found in breaks), default=0)].rstrip(" ,;")
    if listed(candidate.language, "unresolved").match(text):
        return None
    is_phrase = " " in text or candidate.language in UNSPACED
    return text if is_phrase and terms(text) and "?" not in text and "？" not in text else None


def _capitalised(note: str) -> str:
    """Names such as "iPhone" and "snake_case" keep their spelling."""
    first = note.split()[0]
    return note[0].title()[0] + note[1:] if first.islower() and "_" not in first else note


def _is_within(note: str, other: str) -> bool:
    return set(terms(note)) <= set(terms(other))
