"""What one note says that the other does not, and what part those words play."""

from collections.abc import Iterable

from language.subject.concepts import Term
from language.subject.lexicon import role
from language.subject.reading import ParsedClause, ParsedNote

_DERIVATIONS = ("er", "r", "ist", "ian", "or", "ion", "al", "ic", "ment")


def has_role(term: Term, name: str) -> bool:
    members = role(name)
    return term.kind in members or (term.key in members and term.kind != "name")


def is_light(term: Term) -> bool:
    if term.kind not in ("", "verb"):
        return False
    return term.key in role("light verb") or (term.key in role("light") and term.link != "@for")


def is_subject(term: Term) -> bool:
    """Whether the term says who or what the note is about, or that it is only a wish or a plan."""
    return term.topic or term.kind in ("person", "pet", "modal")


def is_situation(term: Term) -> bool:
    """Whether the term limits when the note applies."""
    return term.link in ("@for", "@when") or has_role(term, "qualifier")


def keys(terms: Iterable[Term]) -> set[str]:
    return {term.key for term in terms if not is_light(term)}


def missing(terms: Iterable[Term], other: ParsedNote) -> list[Term]:
    """The terms that matter and that the other note neither has nor implies."""
    return [term for term in terms if term.key not in other.keys and not is_light(term) and not _follows(term, other)]


def _follows(term: Term, other: ParsedNote) -> bool:
    if term.key in other.implied:
        return term.kind != "name"
    can_derive = term.kind in ("", "verb") or (term.kind == "job" and "work" in other.keys)
    if not can_derive or len(term.key) < 4:
        return False
    return any(_are_kin(term.key, key) for key in other.keys if key[:4] == term.key[:4])


def _are_kin(first: str, second: str) -> bool:
    """Whether one stem derives from the other, like "knitter" from "knit"."""
    short, long = sorted((first, second), key=len)
    return long.startswith(short) and long[len(short) :].removeprefix(short[-1]) in _DERIVATIONS


def names_differ(old: ParsedNote, new: ParsedNote) -> bool:
    """Whether two names share only a stem, like Mario and María."""
    spellings = {term.key: term.spelling for term in old.terms if term.spelling}
    return any(spellings.get(term.key, term.spelling) != term.spelling for term in new.terms if term.spelling)


def borrows_other_subject(clause: ParsedClause, new: ParsedNote, old: ParsedNote) -> bool:
    """Whether the clause continues one about someone whom the old note does not mention."""
    if "@self" in clause.marks:
        return False
    earlier = new.clauses if clause.aside else new.clauses[: new.clauses.index(clause)]
    return any(term.topic for other in earlier for term in missing(other.terms, old))
