"""Keeps the part of a message in which the person speaks for themselves."""

import re
from collections.abc import Sequence
from itertools import islice

from language.extraction.blocks import GAP, with_quotes_masked, without_blocks
from language.extraction.language import ANY, listed
from language.sentences import sentences

Turn = tuple[str, str]  # a role, "user" or "assistant", and what was written

TURNS_READ = 6
_GAME: Turn = ("user", "Let's role-play.")
_GLANCE = 400  # of an earlier turn: a game is set up at its start, and a question is asked at its end
_SHORTEST_TEXT = 15
_MOST_COLONS = 4
_COLON = re.compile(r":(?!//|\d|[()DP]\B)|：| [-–—]+ |\n")
_STAGE_DIRECTION = re.compile(r"(?:^|[.!?] )\*(?:I )?[a-z]+ [^*\n]{3,200}\*(?!\*)", re.MULTILINE)


def own_words(message: str, earlier: Sequence[Turn] = ()) -> str:
    """The message less code, quotations, pasted text and make-believe. `earlier` is the chat so far, oldest first."""
    return marked_speech(message, earlier).replace(GAP, "").strip()


def context(earlier: Sequence[Turn], was_playing: bool) -> list[Turn]:
    """As much of a chat as the learner reads, given whether a game was under way before those turns."""
    return [*([_GAME] if was_playing else []), *earlier[-TURNS_READ:]]


def is_playing(earlier: Sequence[Turn]) -> bool:
    for role, text in reversed(earlier):
        if role == "user":
            opening = with_quotes_masked(text[:_GLANCE])
            if listed(ANY, "earnest").search(opening):
                return False
            if listed(ANY, "pretend").search(opening) or listed(ANY, "drill").search(opening):
                return True
        elif role == "assistant" and _STAGE_DIRECTION.match(text[:_GLANCE]):
            return True
    return False


def marked_speech(message: str, earlier: Sequence[Turn] = ()) -> str:
    """The person's own words, with a GAP where a block or a quotation stood."""
    text = without_blocks(message)
    if _was_announced(earlier):
        return ""
    if is_playing(earlier) or _STAGE_DIRECTION.search(text):
        return _out_of_character(text)
    kept: list[str] = []
    parts = sentences(text)
    for index, sentence in enumerate(parts):
        rest = "".join(parts[index + 1 :])
        masked = with_quotes_masked(sentence)
        if _points_back(masked, rest) and GAP not in text:
            kept.clear()
        if game := listed(ANY, "pretend").search(masked) or listed(ANY, "suppose").search(masked):
            return "".join(kept) + sentence[: game.start()] + _out_of_character(sentence[game.end() :] + rest)
        if (end := _hand_over(masked, rest)) is not None:
            return "".join(kept) + sentence[:end] + GAP
        kept.append(sentence)
    return "".join(kept)


def _hand_over(sentence: str, rest: str) -> int | None:
    """Where in the sentence the person stops speaking and a text that they brought begins."""
    head = _COLON.split(sentence, 1)[0]
    if listed(ANY, "artefact").search(head) and not listed(ANY, "material").search(head):
        return None
    work = listed(ANY, "textwork").search(sentence)
    for colon in islice(_COLON.finditer(sentence), _MOST_COLONS):
        lead, after = sentence[: colon.start()], (sentence[colon.end() :] + rest).lstrip()
        if not after or after.startswith(GAP) or GAP in lead or listed(ANY, "introduction").search(lead[-60:]):
            continue
        if listed(ANY, "standing").search(lead):
            continue
        has_work = bool(work and work.start() < colon.start())
        material = listed(ANY, "material").search(lead)
        pointer = listed(ANY, "pointer").search(lead)
        if colon[0] in ":：":
            if has_work or material or listed(ANY, "pointer", "{} ?$").search(lead):
                return colon.end()
        elif (has_work and (pointer or len(lead) < 40)) or (pointer and material):
            return colon.end()
    if GAP in sentence or rest.lstrip().startswith(GAP) or listed(ANY, "standing").search(sentence):
        return None
    if len(rest) > _SHORTEST_TEXT and GAP not in rest and _brings_text(sentence, rest):
        return len(sentence)
    quoting = listed(ANY, "quoting").search(sentence)
    return quoting.end() if quoting else None


def _brings_text(sentence: str, rest: str) -> bool:
    """Whether the sentence asks for work on a text that it does not hold, which must then be what follows."""
    if listed(ANY, "aside_opening").match(rest.lstrip()):
        return False
    if not (work := listed(ANY, "textwork").search(sentence)):
        return bool(listed(ANY, "bringing").search(sentence))
    lacks_object = len(sentence[work.end() :].strip()) < _SHORTEST_TEXT and "_" not in sentence
    return lacks_object or any(listed(ANY, name).search(sentence) for name in ("pointer", "material"))


def _points_back(sentence: str, rest: str) -> bool:
    """Whether this closing sentence makes what came before it a text to work on."""
    return len(rest) < 80 and bool(listed(ANY, "backward").search(sentence)) and not re.search("[:：]", sentence)


def _was_announced(earlier: Sequence[Turn]) -> bool:
    """Whether the last turns said that the next message would be a text to work on."""
    return any(role != "system" and listed(ANY, "announcing").search(text[-_GLANCE:]) for role, text in earlier[-2:])


def _out_of_character(text: str) -> str:
    aside = listed(ANY, "earnest").search(text)
    return GAP + text[aside.start() :] if aside else GAP
