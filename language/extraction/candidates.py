"""Finds, by rule, everything in a person's words that might be a note. `judge` says which are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from language.extraction.blocks import GAP, with_quotes_masked
from language.extraction.clauses import Clause, clauses
from language.extraction.language import language_of, listed, rewrites, rewritten
from language.extraction.references import completed, joined, person_in, with_person
from language.extraction.replies import as_statement
from language.extraction.speech import Turn
from language.sentences import sentences

LONGEST_SENTENCE = 700
MOST_CLAUSES = 60
_NOT_MEANT = ("sarcasm", "bystander")
REMARK = "remark"  # a clause that is not about the person, and can only be part of a note


@dataclass(frozen=True)
class NoteCandidate:
    text: str
    language: str
    form: str  # "statement", "instruction", "fragment", "mention", "reply" or "remark"
    link: str = ""
    sentence: int = 0


def candidates(speech: str, earlier: Sequence[Turn] = ()) -> Iterator[NoteCandidate]:
    """`speech` is a message as `marked_speech` leaves it."""
    usual = language_of(speech)
    if listed(usual, "joking").search(speech):
        return
    if reply := as_statement(speech, earlier):
        yield NoteCandidate(*reply, form="reply")
    is_one_off = listed(usual, "one_off").search(speech)
    for candidate in _in_clauses(speech, usual):
        if GAP not in candidate.text and not (is_one_off and _is_unmarked_rule(candidate)):
            yield replace(candidate, text=rewritten(candidate.text, candidate.language, "standalone"))


def _in_clauses(speech: str, usual: str) -> Iterator[NoteCandidate]:
    person = previous = ""
    told: NoteCandidate | None = None
    for number, code, clause in islice(_claimed(speech, usual), MOST_CLAUSES):
        whole = completed(clause.text, previous, code)
        text = whole or with_person(clause.text, person, code)
        person = person_in(text, code) or person
        form = _form(Clause(text, clause.link, clause.is_request and not whole), code)
        leans = not (whole or clause.is_request) and listed(code, "leaning").search(text)
        if told and leans and (told.sentence == number or REMARK not in (form, told.form)):
            told = replace(told, text=joined(told.text, clause.link, text, code))
            told = replace(told, form=form) if told.form == REMARK else told
        else:
            told = (
                None if clause.is_request and form == REMARK else NoteCandidate(text, code, form, clause.link, number)
            )
        if told:
            yield told
        for mention in _mentions(clause.text, code):
            yield NoteCandidate(mention, code, "mention", clause.link, number)
        previous = clause.text if not listed(code, "emphasis").fullmatch(text) else previous


def _claimed(speech: str, usual: str) -> Iterator[tuple[int, str, Clause]]:
    """The clauses that are meant, each with its sentence's number and language."""
    for number, sentence in enumerate(sentences(speech)):
        code = language_of(sentence, usual)
        if len(sentence) > LONGEST_SENTENCE or any(listed(code, name).search(sentence) for name in _NOT_MEANT):
            continue
        for clause in clauses(sentence, code):
            masked = with_quotes_masked(clause.text)
            if listed(code, "unreal").search(masked):
                break
            if listed(code, "hearsay").search(masked):
                yield number, code, replace(clause, is_request=True)
                break
            yield number, code, clause


def _form(clause: Clause, code: str) -> str:
    text = with_quotes_masked(clause.text)
    is_asked = listed(code, "question").match(text) and not listed(code, "polite").match(text)
    if listed(code, "standing").search(f"{clause.link} {text}".strip()) and not is_asked:
        return "instruction"
    if clause.is_request or listed(code, "dangling").match(text):
        return REMARK
    if listed(code, "speaker").search(text):
        return "statement"
    return "fragment" if listed(code, "fragment").search(text) else REMARK


def _is_unmarked_rule(candidate: NoteCandidate) -> bool:
    """Whether this is about the manner of answering, and does not itself say that it is to last."""
    code, text = candidate.language, candidate.text
    is_rule = candidate.form == "instruction" or listed(code, "style").search(text)
    return bool(is_rule and not listed(code, "habit").search(text))


def _mentions(text: str, code: str) -> Iterator[str]:
    """Facts told in passing, as statements: "for my Rust CLI" gives "I have a Rust CLI"."""
    for pattern, statement in rewrites(code, "mention"):
        for found in pattern.finditer(text):
            yield found.expand(statement).strip(" ,")
