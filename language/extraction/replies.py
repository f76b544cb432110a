"""Turns a short answer to the assistant's question into a statement: "Where do you live?", "Lyon"."""

import re
from collections.abc import Sequence

from language.extraction.blocks import GAP
from language.extraction.clauses import clauses
from language.extraction.language import language_of, listed, rewrites, rewritten
from language.extraction.speech import Turn
from language.sentences import sentences

_GLANCE = 300
_LONGEST_ANSWER = 70
_CHOICES = re.compile(r"[,:，：(–—].*")


def as_statement(speech: str, earlier: Sequence[Turn]) -> tuple[str, str] | None:
    """The statement and its language."""
    if not (speech.strip() and earlier and earlier[-1][0] == "assistant"):
        return None
    asked = [part.strip() for part in sentences(earlier[-1][1][-_GLANCE:]) if part.rstrip().endswith(("?", "？"))]
    if not asked:
        return None
    code = language_of(asked[-1])
    answer = _answer(speech, code)
    questions = [clause.text for clause in clauses(asked[-1], code) if listed(code, "addressee").search(clause.text)]
    if not (answer and questions):
        return None
    question = rewritten(_CHOICES.sub("", questions[0]).strip(), code, "as_speaker")
    for pattern, statement in rewrites(code, "answered"):
        if found := pattern.fullmatch(f"{question}\t{answer}"):
            return " ".join(found.expand(statement).split()), code
    return None


def _answer(speech: str, code: str) -> str | None:
    first = next(iter(clauses(sentences(speech.strip())[0][: 4 * _LONGEST_ANSWER], code)), None)
    if not first or first.is_request or len(first.text) > _LONGEST_ANSWER or GAP in first.text:
        return None
    if listed(code, "subject").match(first.text) or listed(code, "no_answer").match(first.text):
        return None
    return first.text
