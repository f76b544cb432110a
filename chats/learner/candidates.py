"""Finds, by rule, everything in a person's words that might be a note. `judge` says which are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chats.learner.blocks import GAP, with_quotes_masked
from chats.learner.clauses import Clause, clauses
from chats.learner.language import language_of, listed, rewrites, rewritten
from chats.learner.replies import as_statement
from chats.learner.speech import Turn, marked_speech, sentences

LONGEST_SENTENCE = 700


@dataclass(frozen=True)
class Candidate:
    text: str
    language: str
    form: str  # "statement", "instruction", "fragment", "mention" or "reply"
    link: str = ""
    sentence: int = 0


def candidates(message: str, earlier: Sequence[Turn] = ()) -> Iterator[Candidate]:
    speech = marked_speech(message, earlier)
    usual = language_of(speech)
    if listed(usual, "joking").search(speech):
        return
    if reply := as_statement(speech, earlier):
        yield Candidate(*reply, form="reply")
    person = ""
    for number, sentence in enumerate(sentences(speech)):
        code = language_of(sentence, usual)
        if len(sentence) > LONGEST_SENTENCE or listed(code, "sarcasm").search(sentence):
            continue
        for clause in clauses(sentence, code):
            masked = with_quotes_masked(clause.text)
            if listed(code, "unreal").search(masked):
                break
            text = _resolved(clause.text, person, code)
            person = _person_in(text, code) or person
            form = _form(Clause(text, clause.link, clause.is_request), code)
            if form and GAP not in text:
                yield Candidate(rewritten(text, code, "standalone"), code, form, clause.link, number)
            for mention in _mentions(clause.text, code):
                yield Candidate(mention, code, "mention", clause.link, number)
            if listed(code, "hearsay").search(masked):
                break


def _form(clause: Clause, code: str) -> str | None:
    text = with_quotes_masked(clause.text)
    if listed(code, "standing").search(f"{clause.link} {text}".strip()) and not listed(code, "question").match(text):
        return "instruction"
    if clause.is_request or listed(code, "dangling").match(text):
        return None
    if listed(code, "speaker").search(text):
        return "statement"
    return "fragment" if listed(code, "fragment").search(text) else None


def _mentions(text: str, code: str) -> Iterator[str]:
    """Facts told in passing, as statements: "for my Rust CLI" gives "I have a Rust CLI"."""
    for pattern, statement in rewrites(code, "mention"):
        for found in pattern.finditer(text):
            if GAP not in found[0]:
                yield rewritten(found.expand(statement).strip(" ,"), code, "standalone")


def _person_in(text: str, code: str) -> str:
    for pattern, name in rewrites(code, "antecedent"):
        if found := pattern.search(text):
            return found.expand(name)
    return ""


def _resolved(text: str, person: str, code: str) -> str:
    """The clause with an opening "she" or "he" replaced by whoever was last named."""
    pronoun = listed(code, "third_person").match(text)
    return person + text[pronoun.end() :] if pronoun and person else text
