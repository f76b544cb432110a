"""What one note says that the other does not."""

from collections.abc import Iterable

from memory.text.subject.lexicon import role
from memory.text.subject.reading import Reading, Term

_DERIVATIONS = ("er", "r", "ist", "ian", "or", "ation", "ion", "al", "ic", "ment", "i")


def has_role(term: Term, name: str) -> bool:
    return term.key in role(name) or term.kind in role(name)


def is_light(term: Term) -> bool:
    return term.key in role("light") and term.kind in ("", "verb")


def is_found(term: Term, other: Reading) -> bool:
    """Whether the other note has the term, implies it, or has a word of its family ("knit", "knitter")."""
    key = term.key
    if key in other.keys or (key in other.implied and term.kind != "name"):
        return True
    if term.kind not in ("", "verb") or len(key) < 4:
        return False
    for candidate in other.keys:
        if candidate[:4] == key[:4]:
            short, long = sorted((key, candidate), key=len)
            if long.startswith(short) and long[len(short) :].removeprefix(short[-1]) in _DERIVATIONS:
                return True
    return False


def missing(terms: Iterable[Term], other: Reading) -> list[Term]:
    return [term for term in terms if not is_light(term) and not is_found(term, other)]


def keys(terms: Iterable[Term]) -> set[str]:
    return {term.key for term in terms if not is_light(term)}


def is_subject(term: Term) -> bool:
    """Whether the term says who or what the note is about, so that the other note must have it too."""
    return term.topic or term.kind in ("person", "pet", "modal")


def is_situation(term: Term) -> bool:
    """Whether the term limits when the note applies."""
    return term.link in ("@for", "@when") or term.key in role("qualifier")


def names_differ(old: Reading, new: Reading) -> bool:
    """Whether two names share a stem and nothing more, like Mario and María."""
    spellings = {term.key: term.spelling for term in old.said + old.denied if term.spelling}
    return any(spellings.get(term.key, term.spelling) != term.spelling for term in new.said + new.denied if term.spelling)
