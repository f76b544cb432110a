"""Decides whether a new note says everything that an old one says."""

from itertools import combinations

from language.subject.alignment import has_role, is_light, is_situation, is_subject, keys, missing
from language.subject.concepts import Term
from language.subject.lexicon import role
from language.subject.reading import ParsedClause, ParsedNote

_OPPOSED_LINKS = [{"@to", "@from"}, {"@in", "@from"}, {"@at", "@from"}, {"@at", "@with"}, {"@for", "@from"}]


def restates(old: ParsedNote, new: ParsedNote) -> bool:
    if old.past != new.past or ({"@also", "@a"} <= new.marks and "@also" not in old.marks):
        return False
    old_terms, new_terms = _essentials(old), _essentials(new)
    shared = keys(old_terms) & new.keys
    if all(key.isdigit() for key in shared) or _unexplained(old_terms, old, new) or _drops_condition(old, new):
        return False
    if not _same_polarity(old, new) or _parts_differ(old_terms, new_terms) or _light_verbs_clash(old, new):
        return False
    added = _unexplained(new_terms, new, old)
    if not added:
        return True
    clause = next((clause for clause in new.clauses if shared <= keys(clause.terms)), None)
    if clause is None or "@only" in new.marks or ("@without" in clause.marks and "like" in old.keys):
        return False
    if "live" not in old.keys and any(term.kind == "region" for term in added):  # "Paris", "Paris, Texas"
        return False
    return all(_is_detail(term, clause, old) for term in added if term in clause.terms)


def _essentials(note: ParsedNote) -> list[Term]:
    """The terms, less a refusal that follows from the rest, as in "tabs, not spaces"."""
    chosen = {term.kind for term in note.said} & role("exclusive")
    return note.said + [term for term in note.denied if term.kind not in chosen]


def _drops_condition(old: ParsedNote, new: ParsedNote) -> bool:
    """Whether a condition made of the note's own words is lost: "Reply in Dutch when I write in Dutch"."""
    conditions = keys(term for term in old.terms if term.link == "@when")
    return "@when" not in new.marks and bool(conditions & keys(term for term in old.terms if term.link != "@when"))


def _unexplained(terms: list[Term], note: ParsedNote, other: ParsedNote) -> list[Term]:
    return [term for term in missing(terms, other) if not _is_dispensable(term, note, other)]


def _is_dispensable(term: Term, note: ParsedNote, other: ParsedNote) -> bool:
    if term.key == "1":  # "one cat", "a cat"
        is_article = term.kind == "number" and not (term.link or term.attached or term.topic)
        return is_article and all(number.kind != "number" or number.key in note.keys for number in other.terms)
    if term.key == "people":  # "a team of 5", "a team of 5 people"
        return any(number.kind == "number" for number in note.terms)
    if term.key == "work" and any(job.kind == "job" and _is_called(job, other) for job in note.terms):
        return True
    if term.key == "know" and "speak" in other.keys:
        return True
    if term.kind != "verb":
        return False
    rivals = {verb.key for verb in other.terms if verb.kind == "verb"} - note.keys
    if term.key == "name":  # "my dog is called Rex", "Rex is my dog"
        return not rivals - {"have"} and any(name.kind == "name" and name.key in other.keys for name in note.terms)
    if term.key in ("eat", "drink"):  # "I avoid caffeine", "I don't drink caffeine"
        return term in note.denied and not rivals
    things = [thing for thing in note.terms if thing.kind != "verb" and thing.key in other.keys]
    is_anchored = len(keys(things)) > 1 or any(thing.key in role("project") for thing in things)
    return term.key in role("generic") and rivals <= role("generic") | {"have", "use"} and is_anchored


def _is_called(job: Term, other: ParsedNote) -> bool:
    """Whether the other note has the job without "work": "I teach maths", "I'm a porter"."""
    return job.key in other.implied or any(term.key == job.key and term.link == "@is" for term in other.terms)


def _same_polarity(old: ParsedNote, new: ParsedNote) -> bool:
    """Whether what one note denies is denied by the other, or absent from it."""
    for first, second in ((old, new), (new, old)):
        if first.denied and not first.said and (not second.denied or "@than" in second.marks - first.marks):
            return False
        for clause in first.clauses:
            shared = (keys(clause.terms) & second.keys) - keys(first.said)
            if clause.negated and shared and not shared & keys(second.denied):
                return False
    newly_said = (keys(old.denied) & keys(new.said)) - keys(new.denied)
    newly_denied = (keys(new.denied) & keys(old.said)) - keys(old.denied)
    return not (newly_said and newly_denied)


def _parts_differ(old: list[Term], new: list[Term]) -> bool:
    """Whether the same words play other parts: "French into German", "German into French"."""
    counterparts = {term.key: term for term in reversed(new) if not is_light(term)}
    shared = list({term.key: term for term in reversed(old) if term.key in counterparts}.values())[::-1]
    shared.sort(key=old.index)
    for term in shared:
        twin = counterparts[term.key]
        if term.kind and {term.link, twin.link} in _OPPOSED_LINKS:
            return True
        if {term.link, twin.link} == {"@in", "@to"} and term.kind in ("name", "country") and "live" not in counterparts:
            return True
    order = sorted(shared, key=lambda term: new.index(counterparts[term.key]))
    if order == shared:
        return False
    for first, second in combinations(shared, 2):
        alike = (first.kind == second.kind and first.kind not in ("", "verb")) or (first.spelling and second.spelling)
        listed = second.link == "@and" and shared.index(second) == shared.index(first) + 1
        if alike and order.index(first) > order.index(second) and not (listed or second.attached):
            return True
    moved = [term for term, other in zip(shared, order, strict=True) if term is not other]
    if len(moved) != 2 or moved[0].kind != moved[1].kind:
        return False
    apart = shared.index(moved[1]) - shared.index(moved[0]) > 1
    return apart or all(
        not later.attached and later.link not in ("@and", "@is", "@of")
        for later in (moved[1], counterparts[moved[0].key])
    )


def _light_verbs_clash(old: ParsedNote, new: ParsedNote) -> bool:
    """Whether the light verbs are what tells the notes apart: "I make candles", "I need candles"."""
    if any(has_role(term, "style") for term in old.terms):
        return False
    if any(term.kind == "verb" and not is_light(term) for term in old.terms):
        return False
    return old.keys & role("pointed") != new.keys & role("pointed")


def _is_pastime(note: ParsedNote) -> bool:
    first = note.terms[0]
    return "@self" in note.marks and not (first.link or first.topic or is_light(first) or has_role(first, "duty"))


def _is_detail(term: Term, clause: ParsedClause, old: ParsedNote) -> bool:
    """Whether an added word leaves the old statement whole, as "on Sundays" does and "allergy" after "dog" does not."""
    at = clause.terms.index(term)
    before, after = clause.terms[:at], clause.terms[at + 1 :]
    if term.key == "like" and not clause.negated:  # "I knit", "I enjoy knitting"
        return bool(after) and after[0].key == old.terms[0].key and _is_pastime(old)
    if term.key == "favourite":
        return "like" in old.keys
    if is_subject(term) or is_situation(term) or term.kind == "label":
        return False
    if term.link in ("@and", "@since"):
        return True
    # More words narrow a refusal, a taste or an instruction, which loses the general rule.
    if clause.negated or old.keys & {"like", "prefer", "favourite"} or "answer" in old.implied:
        return False
    if any(known.kind in role("exclusive") for known in old.said) and term.kind == "weekday":
        return False
    if not old.marks & {"@self", "@my"} and all(known.kind != "verb" for known in old.said):
        return False
    if term.kind == "number":
        return ("have" in old.keys or term.link in ("@at", "@in")) and all(
            known.kind != "number" or known.key == "1" for known in old.said
        )
    if has_role(term, "incidental") or term.key == "name" or (term.kind == "name" and "name" in keys(before)):
        return True
    if term.kind != "verb" and any(known.kind == "job" and known.key in old.keys for known in after):
        return term.key not in role("unqualified")  # "a teacher", "a physics teacher"
    head = next(earlier for earlier in reversed([*before, term]) if not earlier.attached or earlier is clause.terms[0])
    is_new_phrase = term.link in ("@in", "@at", "@on", "@with", "@as") and head.key not in old.keys
    return is_new_phrase and len(keys(old.terms)) > 1 and bool(keys(before) & old.keys)
