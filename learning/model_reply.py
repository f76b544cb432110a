"""Reads a language model's answer, and keeps only the notes that the person's own words support."""

import json
from collections.abc import Sequence
from typing import Any

from language.extraction.dates import with_real_dates
from language.extraction.proposals import Proposal
from language.secrets import holds_secret
from language.tidy import MAX_NOTE, tidy
from language.words import terms, words
from learning.model_prompt import MASK, PromptMessage

MIN_CONFIDENCE = 0.5
MAX_CONFIDENCE = 0.99
MAX_NOTES = 40
MAX_CUES = 5
MAX_CUE_LENGTH = 40
MAX_ANSWER_LENGTH = 100_000


class BadAnswer(Exception):
    """The answer is not the JSON that was asked for."""


def verified(answer: str, messages: Sequence[PromptMessage], notes_shown: int) -> list[list[Proposal]]:
    """Return the proposals for each message."""
    found: list[list[Proposal]] = [[] for _ in messages]
    spoken = [_as_words(message.words) for message in messages]
    for note in _notes_in(answer)[:MAX_NOTES]:
        position = _source(note, spoken)
        if position is not None and (proposal := _proposal(note, messages[position], notes_shown)):
            found[position].append(proposal)
    return found


def _notes_in(answer: str) -> list[dict[str, Any]]:
    """Models that ignore the schema put their reasoning or a code fence around the JSON."""
    text = answer.rpartition("</think>")[2][:MAX_ANSWER_LENGTH]
    try:
        notes = json.JSONDecoder().raw_decode(text, text.index("{"))[0]["notes"]
    except (ValueError, KeyError, RecursionError):
        raise BadAnswer from None
    if not isinstance(notes, list):
        raise BadAnswer
    return [note for note in notes if isinstance(note, dict)]


def _source(note: dict[str, Any], spoken: list[str]) -> int | None:
    """Find the message that holds the exact quote. Small models miscount, so their number only breaks a tie."""
    quote = _as_words(_text(note.get("quote")))
    holding = [at for at, message in enumerate(spoken) if quote.strip() and quote in message]
    return next((at for at in holding if at == note.get("message")), holding[0] if holding else None)


def _as_words(text: str) -> str:
    """Put a space on both sides of every word, so that a substring can match only whole words."""
    return f" {' '.join(words(text))} "


def _proposal(note: dict[str, Any], said: PromptMessage, notes_shown: int) -> Proposal | None:
    text, confidence, replaces = _text(note.get("text")), note.get("confidence"), note.get("replaces")
    if not isinstance(confidence, int | float) or not confidence >= MIN_CONFIDENCE:
        return None
    if len(text) > MAX_NOTE or MASK in text or text.endswith(("?", "？")):
        return None
    # A quote such as "ok" is real, but it supports nothing.
    if not set(terms(text)) & set(terms(_text(note["quote"]))):
        return None
    return Proposal(
        with_real_dates(text, said.said_on),
        round(min(confidence, MAX_CONFIDENCE), 2),
        _cues(note.get("cues")),
        replaces if type(replaces) is int and 0 <= replaces < notes_shown else None,
    )


def _cues(given: Any) -> str:
    cues = map(_text, given[:MAX_CUES] if isinstance(given, list) else [])
    return ", ".join(cue for cue in cues if 0 < len(cue) <= MAX_CUE_LENGTH and not holds_secret(cue))


def _text(value: Any) -> str:
    """Return clean text. JSON can contain half of a surrogate pair, which later code could not encode."""
    return tidy(value.encode(errors="ignore").decode()) if isinstance(value, str) else ""
