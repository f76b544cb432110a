"""Tells by its meaning whether a sentence makes the words around it somebody else's, or make-believe.

`speech` knows the usual wordings. This classifier, which reads English alone, is for all the others.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from functools import cache

from language import classifier, embedder
from language.extraction.blocks import GAP
from language.extraction.language import ANY, language_of, listed
from language.extraction.speech import Turn
from language.sentences import sentences

WEIGHTS = "frames"
THRESHOLD = 0.45
BACKWARD_THRESHOLD = 0.75
MOST_READ = 6  # sentences from the start of a message
LONGEST = 200
LONGEST_GO_AHEAD = 120

_LEAD = re.compile(r"[^:]{3,}?(?=: )|(?:In|For|On) [^,]{3,40}?(?=,| (?:I|we|my)\b)", re.IGNORECASE)


class SpeechFrame(StrEnum):
    PLAIN = "plain"
    TEXT = "text"  # what follows was brought along: "My pupil handed this in."
    FICTION = "fiction"  # what follows is invented: "Here's a word problem."
    GAME = "game"  # and so are the next messages: "I'll be the patient."
    BACK = "back"  # what came before was one of these: "Is that a good opening line?"


Odds = Callable[[str], dict[str, float]]


def in_frames(parts: Sequence[str], positions: set[int], earlier: Sequence[Turn]) -> set[int]:
    """Those of the positions, among a message's sentences, at which the person is not speaking of themselves."""
    odds = cache(_odds)
    if _was_opened(earlier) and not listed(ANY, "earnest").search("".join(parts)):
        return positions
    return {at for at in positions if _is_opened(parts, at, odds) or _is_closed(parts, at, odds)}


def openers(sentence: str) -> Iterator[str]:
    """The sentence, and its lead if it has one: "In my Minecraft world"."""
    text = sentence.replace(GAP, "").strip()
    if lead := _LEAD.match(text):
        yield lead[0]
    yield text


def features(text: str) -> set[str]:
    cues = ("textwork", "material", "pointer", "other", "standing", "introduction", "speaker", "invention")
    found = [name for name in cues if listed("en", name).search(text)]
    marks = {f"#{first} {second}" for first in found for second in found if first <= second}
    return classifier.word_features(text) | marks


def _is_opened(parts: Sequence[str], position: int, odds: Odds) -> bool:
    for at in range(min(position + 1, MOST_READ)):
        since = "".join(parts[at : position + 1])
        if listed(ANY, "earnest").search(since):
            continue
        # A quotation is the text that was announced, and after it the person speaks again. So they do in an aside.
        is_aside = any(listed(ANY, "aside_opening").match(part) for part in parts[at + 1 : position + 1])
        is_over = is_aside or any(GAP in part for part in parts[: position + 1])
        for text in list(openers(parts[at]))[: -1 if at == position else None]:
            of = odds(text)
            if of[SpeechFrame.FICTION] + of[SpeechFrame.GAME] + (0 if is_over else of[SpeechFrame.TEXT]) >= THRESHOLD:
                return True
    return False


def _is_closed(parts: Sequence[str], position: int, odds: Odds) -> bool:
    return position < len(parts) - 1 and odds(parts[-1].strip())[SpeechFrame.BACK] >= BACKWARD_THRESHOLD


def _was_opened(earlier: Sequence[Turn]) -> bool:
    """Whether the person's last message began a game, or offered a text and was told to go ahead."""
    if [role for role, _ in earlier[-2:]] != ["user", "assistant"]:
        return False
    (_, offer), (_, answer) = earlier[-2:]
    if listed(ANY, "earnest").search(offer[:LONGEST]):
        return False
    parts = sentences(offer[:LONGEST])
    is_awaited = len(parts) == 1 and len(answer) <= LONGEST_GO_AHEAD and not re.search('[:"“?]', offer[:-1] + answer)
    odds = [_odds(part.strip()) for part in parts[:2]]
    return any(each[SpeechFrame.GAME] + is_awaited * each[SpeechFrame.TEXT] >= BACKWARD_THRESHOLD for each in odds)


def _odds(text: str) -> dict[str, float]:
    if not text or len(text) > LONGEST or language_of(text) != "en":
        return dict.fromkeys(SpeechFrame, 0.0)
    return classifier.load(WEIGHTS).probabilities(features(text), embedder.embed(text))
