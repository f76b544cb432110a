"""Decides whether a new note denies what an old one says, or says what it denies."""

from language.subject.alignment import borrows_other_subject, has_role, is_situation, is_subject, keys, missing
from language.subject.concepts import Term
from language.subject.lexicon import role, table
from language.subject.reading import ParsedClause, ParsedNote


def contradicts(old: ParsedNote, new: ParsedNote) -> bool:
    if any(_denies(clause, old, new) for clause in new.clauses):
        return True
    if new.past:
        return False
    return _lifts_denial(old, new) or _fulfils(old, new) or _rules_out(old, new) or _rules_out(new, old)


def _denies(clause: ParsedClause, old: ParsedNote, new: ParsedNote) -> bool:
    """After "I eat meat": "I don't eat meat", "I gave up meat" or "I used to eat meat"."""
    bygone = "@usedto" in clause.marks
    if clause.negated == bygone or (new.past and not bygone) or "@also" in clause.marks:
        return False
    denied = keys(clause.terms)
    affirmed = keys(old.said) if clause.aside else keys(old.said) | old.implied
    if not old.said or not denied & affirmed or denied & keys(old.denied) or borrows_other_subject(clause, new, old):
        return False
    if all(term.kind in ("person", "job") for term in clause.terms) and not _is_same_person(clause, old):
        return False
    ended = new.changed or bygone or "@since" in clause.marks
    if any(not (ended and _tells_how_it_ended(term, clause, old)) for term in missing(clause.terms, old)):
        return False
    if clause.aside and not _is_same_choice(clause, old, new):
        return False
    rest = missing(old.said, new)
    if ended and rest:
        return _end_with_it(rest, clause, old)
    return not rest or (all(has_role(term, "when") for term in rest) and not any(term.topic for term in old.said))


def _is_same_person(clause: ParsedClause, old: ParsedNote) -> bool:
    """Neither "My sister quit" nor "I stepped down as manager" denies having a sister or a manager."""
    if any(term.topic for term in clause.terms):
        return False
    return "partner" in old.keys or not any(term.topic and term.kind == "person" for term in old.said)


def _tells_how_it_ended(term: Term, clause: ParsedClause, old: ParsedNote) -> bool:
    """The "in March" of "I quit smoking in March", unlike the "indoors" of "I quit smoking indoors"."""
    if term.kind == "verb":
        rivals = [verb for verb in old.said if verb.kind == "verb" and verb.key not in ("have", "use")]
        has_object = any(thing is not term and not thing.topic for thing in clause.terms)
        return has_object and has_role(term, "doing") and keys(rivals) <= keys(clause.terms)
    if term.kind == "number":  # "in 2020", "two years ago"
        return len(term.key) == 4 or "@past" in clause.marks
    return has_role(term, "ending") or term.link == "@since"


def _is_same_choice(aside: ParsedClause, old: ParsedNote, new: ParsedNote) -> bool:
    """Whether "Y instead of X" is about the occasion on which the old note chose X."""
    if "@than" in new.marks and not ("prefer" in old.keys or "favourite" in old.keys or "answer" in old.implied):
        return False
    added = missing(new.said, old)
    if any(is_situation(term) or is_subject(term) for term in added):
        return False
    return new.changed or {term.kind for term in added if term.key != "prefer"} <= {term.kind for term in aside.terms}


def _end_with_it(rest: list[Term], clause: ParsedClause, old: ParsedNote) -> bool:
    """Whether the old note's other words only describe the thing that ended."""
    if len(old.clauses) > 1 or any(term.link == "@and" and not has_role(term, "when") for term in old.said):
        return False
    denied = keys(clause.terms)
    if "alive" in denied and all(term.kind != "pet" for term in old.said):
        return False
    if any(term.kind == "person" and term.link != "@with" for term in rest):
        return False
    if any(term.topic and term.kind != "pet" and not has_role(term, "habit") for term in rest):
        return False
    if all(term.kind == "verb" for term in clause.terms):  # "I quit my job" does not end "I work best in silence"
        return not denied & role("many") and all(_says_where_or_when(term, denied) for term in rest)
    if "like" in denied:
        return all(term.key == "favourite" for term in rest)
    if "like" in keys(rest):
        return False
    # "I'm knitting a scarf": an unknown first word that takes an object is the activity.
    first, *others = old.said
    activity = first if first.link == "@is" and not first.determiner and others and others[0].determiner else None
    return all(
        term is activity
        or has_role(term, "habit")
        or has_role(term, "incidental")
        or term.kind in ("name", "job", "car", "pet")
        or (term.link in ("@in", "@at", "@on", "@with", "@as", "@of", "@to") and term.kind != "verb")
        for term in rest
    )


def _says_where_or_when(term: Term, denied: set[str]) -> bool:
    if "work" in denied:
        return term.kind in ("job", "workplace") or (term.kind == "name" and term.link == "@at")
    is_place = term.kind in ("name", "workplace") and term.link in ("@in", "@at")
    return is_place or has_role(term, "when") or has_role(term, "measure")


def _lifts_denial(old: ParsedNote, new: ParsedNote) -> bool:
    """After "I don't drive": "I drive now"."""
    refused = keys(old.denied)
    if not refused & keys(new.said) or refused & keys(new.denied) or missing(old.denied, new):
        return False
    if any(term.kind not in role("exclusive") for term in missing(old.said, new)):
        return False
    for clause in new.clauses:
        if not clause.negated and refused & new.keys <= keys(clause.terms):
            added = missing(clause.terms, old)
            if borrows_other_subject(clause, new, old) or any(is_subject(t) or is_situation(t) for t in added):
                return False
            is_news = new.changed or "have" in old.keys & new.keys
            return all(is_news and _fills_in(term) for term in added)
    return False


def _fills_in(term: Term) -> bool:
    is_named = term.kind == "name" and bool(term.link or term.spelling)
    return is_named or has_role(term, "incidental") or (term.kind == "verb" and has_role(term, "habit"))


def _fulfils(old: ParsedNote, new: ParsedNote) -> bool:
    """After "I'm looking for a flat": "I bought a flat"."""
    wished = keys(old.said) - role("wish")
    if "@got" not in new.marks or not old.keys & role("wish") or new.keys & role("wish") or old.denied:
        return False
    if not wished or not wished <= keys(new.said):
        return False
    added = missing(new.said, old)
    return all(_fills_in(term) or term.link in ("@in", "@at", "@as") for term in added) and not any(
        map(is_subject, added)
    )


def _rules_out(state: ParsedNote, other: ParsedNote) -> bool:
    """Whether one note names a state, such as "vegetarian" or "retired", that the other cannot hold beside."""
    excludes = table("excludes")
    held = next((term for term in state.said if term.key in excludes), None)
    if held is None or held.key in other.keys or other.denied:
        return False
    if not (state.changed or other.changed or has_role(held, "event")):
        return False
    excluded = excludes[held.key]
    clashing = [term for term in other.said if (term.key in excluded or term.kind in excluded) and not term.topic]
    rest = [term for term in missing(state.said, other) + missing(other.said, state) if term is not held]
    return bool(clashing) and all(
        term in clashing or (not is_subject(term) and (has_role(term, "incidental") or term.kind == "name"))
        for term in rest
    )
