"""Decides whether a new note says everything that an old one says."""

from itertools import combinations

from memory.text.subject.alignment import has_role, is_light, is_situation, is_subject, keys, missing
from memory.text.subject.lexicon import role
from memory.text.subject.reading import Clause, Reading, Term

_CLASHING_LINKS = [{"@to", "@from"}, {"@in", "@from"}, {"@in", "@with"}, {"@for", "@from"}, {"@for", "@with"}, {"@in", "@to"}]
_DESCRIPTIONS = frozenset({"colour", "breed", "frequency", "daytime", "weekday", "month"})


def restates(old: Reading, new: Reading) -> bool:
    if ("@past" in old.marks) != ("@past" in new.marks) or ("@also" in new.marks and "@a" in new.marks and "@also" not in old.marks):
        return False
    old_terms, new_terms = _essentials(old), _essentials(new)
    if not keys(old_terms) & new.keys or any(not _is_one(term) for term in missing(old_terms, new)):
        return False
    if not _same_polarity(old, new) or _roles_differ(old_terms, new_terms) or _verbs_clash(old, new):
        return False
    added = [term for term in missing(new_terms, old) if not _is_one(term)]
    return not added or _only_adds_detail(old, new, added)


def _essentials(note: Reading) -> list[Term]:
    """The terms, less a refusal that follows from the rest, as in "tabs, not spaces"."""
    chosen = {term.kind for term in note.said} & role("exclusive")
    return note.said + [term for term in note.denied if term.kind not in chosen]


def _is_one(term: Term) -> bool:
    return term.key == "1" and term.kind == "number" and not term.link and not term.attached and not term.topic


def _same_polarity(old: Reading, new: Reading) -> bool:
    """Whether what one note denies is denied by the other, or absent from it."""
    for first, second in ((old, new), (new, old)):
        for clause in first.clauses:
            shared = (keys(clause.terms) & second.keys) - (keys(first.said) if clause.negated else keys(first.denied))
            if clause.negated and shared and not shared & keys(second.denied):
                return False
            if clause.negated and not second.denied and not first.said:
                return False
    only_old, only_new = keys(old.denied) & keys(new.said), keys(new.denied) & keys(old.said)
    return not (only_old - keys(new.denied) and only_new - keys(old.denied))


def _roles_differ(old: list[Term], new: list[Term]) -> bool:
    """Whether the same words play other parts: "French into German", "German into French"."""
    counterparts = {term.key: term for term in reversed(new)}
    order = list(dict.fromkeys(term.key for term in new if not is_light(term)))
    shared = list({term.key: term for term in old if term.key in order}.values())
    for term in shared:
        if {term.link, counterparts[term.key].link} in _CLASHING_LINKS and term.kind in ("name", "country", "person"):
            return True
    for first, second in combinations(shared, 2):
        swapped = order.index(first.key) > order.index(second.key)
        alike = (first.kind == second.kind and first.kind not in ("", "verb")) or (first.spelling and second.spelling)
        if swapped and alike and (second.link != "@and" or len(shared) > 3) and not second.attached:
            return True
    moved = [at for at, term in enumerate(shared) if len(order) == len(shared) and order[at] != term.key]
    if len(moved) == 2:
        first, second = (shared[at] for at in moved)
        return first.kind == second.kind and second.link not in ("@and", "@is", "@of") and not second.attached
    return False


def _verbs_clash(old: Reading, new: Reading) -> bool:
    """Whether each note hangs on a light word of its own: "I make candles", "I need candles"."""
    if any(has_role(term, "style") for term in old.said + old.denied):
        return False
    first, second = old.keys & role("pointed"), new.keys & role("pointed")
    return first != second and len(keys(old.said + old.denied)) == 1


def _only_adds_detail(old: Reading, new: Reading, added: list[Term]) -> bool:
    extra = {term.key for term in added}
    wanted = keys(_essentials(old)) & new.keys
    for clause in new.clauses:
        if wanted <= keys(clause.terms):
            return all(_is_detail(term, clause, old) for term in clause.terms if term.key in extra)
    return False


def _is_detail(term: Term, clause: Clause, old: Reading) -> bool:
    if is_subject(term) or is_situation(term) or term.kind == "label":
        return False
    # More words narrow a refusal, a taste or an instruction, which loses the general rule.
    if clause.negated or old.keys & {"like", "prefer", "favourite"} or "answer" in old.implied:
        return term.link == "@and"
    if not old.marks & {"@self", "@my"} and not any(known.kind == "verb" for known in old.said):
        return False
    if term.kind in _DESCRIPTIONS or term.key == "name" or term.link == "@and":
        return True
    before = clause.terms[: clause.terms.index(term)]
    if term.kind == "name" and any(earlier.key == "name" for earlier in before):
        return True
    if term.kind == "number" and "have" in old.keys:
        return not any(known.kind == "number" and known.key != "1" for known in old.said)
    start = next((t for t in reversed([*before, term]) if not t.attached), term)
    return term.link in ("@in", "@on", "@with", "@as") and start.key not in old.keys and len(keys(before) & old.keys) > 1
