"""Decides whether a new note makes an old one untrue: by denying it, or by giving one of its values anew."""

from memory.text.subject.alignment import has_role, is_light, is_situation, is_subject, keys, missing
from memory.text.subject.lexicon import role
from memory.text.subject.reading import PLACES, Clause, Reading, Term

_INCIDENTAL = frozenset({"number", "weekday", "month", "daytime", "frequency", "season", "colour", "breed", "rank"})


def overturns(old: Reading, new: Reading) -> bool:
    if "@past" in old.marks and not old.changed:
        return False
    if _denies(old, new) or _lifts_denial(old, new):
        return True
    if "@also" in new.marks or ("@past" in new.marks and not new.changed):
        return False
    return _replaces_value(old, new)


def _denies(old: Reading, new: Reading) -> bool:
    """ "I eat meat", then "I don't eat meat" or "I gave up meat"."""
    affirmed = keys(old.said)
    for clause in new.clauses:
        if not (clause.negated or "@usedto" in clause.marks) or keys(clause.terms) & keys(old.denied):
            continue
        if "@past" in clause.marks and not clause.marks & {"@usedto", "@switch"}:
            continue
        ended = new.changed or "@usedto" in clause.marks
        core = keys(clause.terms) & (affirmed | old.implied)
        if not core or (clause.aside and not core & affirmed):
            continue
        narrowed = missing(clause.terms, old)
        if ended:
            narrowed = [term for term in narrowed if not _is_circumstance(term, clause)]
        if narrowed or _other_subject(old, new, clause):
            continue
        rest = missing(old.said, new)
        if clause.aside or (new.said and not ended and len(core) == 1):
            # "Coffee without sugar" does not deny "I buy sugar": the rest has to match as well.
            if missing(new.said, old) and not ended and not {t.kind for t in clause.terms} & {t.kind for t in new.said}:
                continue
            if not ended and any(is_situation(term) for term in missing(new.said, old)):
                continue
        if not rest or (ended and _ends_with_it(rest, old, clause)):
            return True
    return False


def _is_circumstance(term: Term, clause: Clause) -> bool:
    """Whether a word only tells how something ended: "I quit smoking in March"."""
    if term.kind in ("month", "season") or term.key in ("alive", "year", "week", "month"):
        return True
    return term.key in ("work", "lesson", "member", "subscript", "habit", "car", "play", "drink", "eat") and len(keys(clause.terms)) > 1 and not term.link


def _other_subject(old: Reading, new: Reading, clause: Clause) -> bool:
    """Whether the clause borrows a subject from earlier in its note that the old note lacks."""
    if "@self" in clause.marks:
        return False
    earlier = new.clauses if clause.aside else new.clauses[: new.clauses.index(clause)]
    return any(term.topic for other in earlier for term in missing(other.terms, old))


def _ends_with_it(rest: list[Term], old: Reading, clause: Clause) -> bool:
    """Whether the old note's other words only describe the thing that ended."""
    if len(old.clauses) > 1 or any(term.link == "@and" for term in old.said):
        return False
    died = any(term.key == "alive" for term in clause.terms)
    if died and not any(term.kind == "pet" for term in old.said):
        return False
    if any(term.kind in ("person", "label") or (term.topic and term.kind != "pet" and not has_role(term, "habit")) for term in rest):
        return False
    if not keys(clause.terms) - {"like", "eat", "drink", "play", "live", "study", "work", "write", "read", "watch"} and not keys(clause.terms) & {"work", "study"}:
        return False
    strange = [
        term
        for term in rest
        if not (has_role(term, "habit") or term.kind in _INCIDENTAL or term.kind in ("name", "job", "car", "pet") or term.link in ("@in", "@on", "@with", "@as"))
    ]
    if any(term.key in ("like", "favourite") for term in rest) and any(term.kind == "verb" for term in clause.terms):
        return False
    return not strange


def _lifts_denial(old: Reading, new: Reading) -> bool:
    """ "I don't drive", then "I drive now"."""
    refused = keys(old.denied)
    if not refused & keys(new.said) or refused & keys(new.denied) or ("@past" in new.marks and not new.changed):
        return False
    if missing(old.denied, new) or any(term.kind not in role("exclusive") for term in missing(old.said, new)):
        return False
    for clause in new.clauses:
        if not clause.negated and refused & new.keys <= keys(clause.terms):
            added = missing(clause.terms, old)
            if new.changed or "have" in old.keys & new.keys:
                return not any(is_subject(term) or is_situation(term) or not (term.kind in _INCIDENTAL or term.kind in ("name", "verb") and term.key != "like" and (term.kind == "name" or has_role(term, "habit"))) for term in added)
            return not added
    return False


def _group(term: Term) -> str:
    if term.kind in ("number", "month", "weekday", "daytime", "frequency", "season") or term.key in ("+", "-"):
        return "when"
    return "transport" if term.key in ("drive", "car") else term.kind


def _replaces_value(old: Reading, new: Reading) -> bool:
    if old.denied and not old.said:
        old_terms, candidates = old.denied, [clause for clause in new.clauses if clause.negated]
        if not old.keys & {"before", "after", "max"}:
            return False
    else:
        old_terms, candidates = old.said, [clause for clause in new.clauses if not clause.negated]
    gone = missing(old_terms, new) + [term for term in old_terms if term.key in keys(new.denied) - keys(new.said) and old.said and term.kind != "verb" and not is_light(term)]
    if not gone or any(term.link == "@and" for term in old_terms if term in gone and _group(term) != "when"):
        return False
    # A word of change that both notes have is part of a template, not news.
    marked = new.changed and (old.marks & {"@now", "@switch"}) != (new.marks & {"@now", "@switch"})
    strong = marked and "@switch" in new.marks
    if not marked:
        return len(candidates) > 0 and _is_new_value(old, new, old_terms, [t for c in candidates for t in c.terms], gone)
    return any(
        not _other_subject(old, new, clause) and (_is_new_value(old, new, old_terms, clause.terms, gone) or _is_announced(old, new, clause, gone, strong))
        for clause in candidates
    )


def _is_new_value(old: Reading, new: Reading, old_terms: list[Term], new_terms: list[Term], gone: list[Term]) -> bool:
    """Whether the notes differ only in the value of something that has one value."""
    came = missing(new_terms, old)
    if not came or ("@past" in new.marks and not new.changed):
        return False
    frame = {term.key for term in old_terms if term not in gone and not is_light(term)}
    if not frame & new.keys <= {term.key for term in new_terms}:
        return False
    differing = gone + came
    groups = {_group(term) for term in differing}
    if len(groups) == 1 and groups <= role("exclusive"):
        return not any(term.link in ("@for", "@when") for term in differing) and not _are_possessions(old, differing) and _can_exclude(old, differing)
    if any(is_subject(term) or term.kind == "label" or term.link in ("@for", "@when") for term in differing) and not (frame & {"favourite"} and all(t.link == "@is" for t in differing)):
        return False
    people = {term.key for term in old_terms if term.kind in ("person", "pet") and term not in gone}
    if people - role("unique") and not any(term.topic and term.spelling for term in old_terms) and not new.changed:
        if frame & {"name", "age"} or people & {"friend", "colleague", "cousin", "client", "neighbour", "child"}:
            return False
    if not (_is_one_phrase(gone) and _is_one_phrase(came)):
        return False
    return _has_one_value(old, new, frame, gone, came, groups)


def _are_possessions(old: Reading, terms: list[Term]) -> bool:
    return "have" in old.keys and any(term.determiner == "@a" for term in terms) and terms[0].kind != "level"


def _can_exclude(old: Reading, terms: list[Term]) -> bool:
    """One can like both dark and light ale, or cook both vegan and keto food."""
    if old.keys & (role("many") - {"have", "want", "like", "eat", "speak"}):
        return False
    return "like" not in old.keys or bool(old.keys & role("style")) or len(keys(old.said)) == 2 and not old.keys & {"food"}


def _is_one_phrase(terms: list[Term]) -> bool:
    return all(term.attached or _group(term) == "when" or term.link in (terms[0].link, "@of") for term in terms[1:])


def _has_one_value(old: Reading, new: Reading, frame: set[str], gone: list[Term], came: list[Term], groups: set[str]) -> bool:
    before, after = gone[0], came[0]
    links = {before.link, after.link}
    kinds = {term.kind for term in gone + came}
    alike = len(groups) == 1
    stated = links <= {"@is", "", "@as", "@to"} or old.language in ("zh", "ja")
    proper = kinds == {"name"} or (alike and not any(term.determiner == "@a" for term in gone + came) and old.language == "en" and kinds == {""} and "@in" in links and not old.marks & {"@the"})
    topic = {term.key for term in old.said if term.topic}
    if "favourite" in frame:
        return stated and (len(frame) > 1 or (alike and before.kind not in ("", "name")))
    if "main" in frame and stated and (alike or kinds <= {"name", "", *role("switchable")} and "name" in kinds) and (len(frame) > 1 or before.kind):
        return alike and before.kind != "" or "name" in kinds
    if frame & role("single") and groups == {"when"}:
        return not ("age" in frame and "@a" in old.marks and "have" in old.keys) and _same_calendar(gone, came) and ("number" not in frame or links <= {"@is"})
    if frame & {"surname", "nickname", "username", "timezone", "address", "postcode", "pronoun", "title", "email", "size", "native"} and stated and (links == {"@is"} or "name" in kinds):
        return "name" in kinds or "timezone" in kinds or "language" in kinds or not frame & {"email", "address", "title"}
    if "name" in frame and stated and kinds <= {"name", ""}:
        return "have" not in old.keys and "@a" not in old.marks
    if frame & {"live", "born", "origin", "raised"} and (links <= {"@in", "@to", "@is", "", "@for"} or links == {"@on"}):
        if proper or (alike and before.kind in PLACES) or (alike and "born" in frame and groups == {"when"} and _same_calendar(gone, came)):
            return True
    if "work" in frame and not frame & {"like", "want"}:
        if kinds == {"job"} and ("@as" in links or "work" in topic or old.language == "ru"):
            return True
        if links <= {"@in", "@is", "@to"} and (kinds == {"name"} or kinds == {"workplace"}):
            return True
    if kinds == {"name"} and stated and frame and frame <= role("unique") | {"name"}:
        return True
    if "answer" in frame and kinds == {"language"} or (kinds == {"currency"} and "have" not in old.keys):
        return True
    if before.kind in role("switchable") or before.kind == "colour":
        if alike and (before.kind in topic or (before.kind == "colour" and topic and stated) or (topic and before.kind in ("os", "database", "cloud", "framework")) ):
            return True
        if alike and frame & {"commute", "prefer"} and before.kind in ("transport", "editor", "os", "browser"):
            return True
    if "drive" in frame and kinds <= {"car", "name", "colour"} and links == {""}:
        return True
    if topic & role("switchable") and links == {"@is"} and kinds <= {"name", "number", *topic}:
        return "name" in kinds or bool(kinds & topic)
    if groups == {"when"} and _same_calendar(gone, came):
        if frame & {"wake", "sleep", "start", "finish"} and kinds == {"number"}:
            return True
        if topic and "@is" in old.marks and "@a" not in old.marks and not topic & role("many") and "number" not in frame:
            return "weekday" not in kinds or not topic & {"lesson", "yoga", "practise", "gym"}
        return kinds == {"number"} and _is_amount(before, old) and _is_amount(after, new)
    return False


def _same_calendar(gone: list[Term], came: list[Term]) -> bool:
    """A weekday does not replace an hour."""
    first, second = {term.kind for term in gone}, {term.kind for term in came}
    return first <= second or bool(first & second)


def _is_amount(term: Term, note: Reading) -> bool:
    """Whether the number counts something: "two cats", "4 spaces", "a team of 6"."""
    terms = note.said or note.denied
    if term.determiner in ("@a", "@the") or term.attached or term not in terms:
        return False
    following = terms[terms.index(term) + 1 :]
    if term.link == "@of":
        return "team" in note.keys
    return bool(following) and following[0].attached and _group(following[0]) != "when" and following[0].key != "hour" or bool(following) and following[0].key in ("day", "word", "time", "hour") and term.link not in ("@in", "@on", "@to")


def _is_announced(old: Reading, new: Reading, clause: Clause, gone: list[Term], strong: bool) -> bool:
    """Whether a clause that announces a change gives a value in the place of the old one."""
    came = missing(clause.terms, old)
    if not came or any(is_subject(term) and term.kind not in role("exclusive") for term in gone + came):
        return False
    frame = keys(old.said) & keys(clause.terms) | keys(old.said) & new.implied | keys(clause.terms) & old.implied
    if keys(old.said) & keys(new.said) - keys(clause.terms) - {"work", "live"}:
        frame |= keys(old.said) & keys(new.said)
    paired = {_group(term) for term in gone} & {_group(term) for term in came}
    if "live" in frame and any(t.kind in PLACES and t.link in ("@in", "@on", "@is", "") for t in gone) and any(t.kind in PLACES and t.link in ("@in", "@to", "@for", "") for t in came):
        settled = any(t.kind != "dwelling" for t in came if t.kind in PLACES)
        if settled and any(t.kind in PLACES - {"dwelling"} for t in gone) or "dwelling" in paired:
            return not any(term.kind == "verb" or term.link == "@and" for term in gone)
    if any(is_situation(term) and term.key not in frame and not (term.link == "@for" and old.language == "pt") for term in gone + came):
        return False
    if "work" in frame and "job" in paired:
        return not any(term.kind == "verb" for term in gone) and (all(t.link != "@in" for t in gone) or any(t.link == "@in" for t in came))
    if "work" in frame and any(t.link == "@in" and t.kind in ("name", "workplace") for t in gone) and any(t.link in ("@in", "@to", "") and t.kind in ("name", "workplace") for t in came):
        return not any(term.kind == "verb" for term in gone)
    if not paired:
        values = {"name", *role("switchable")}
        return bool(frame - role("many")) and all(t.kind in values for t in gone + came) and "name" in {gone[0].kind, came[0].kind} and (gone[0].link == came[0].link or came[0].link == "@to") and (strong or bool(frame & role("switchable")))
    loose_old = [term for term in gone if _group(term) not in paired]
    loose_new = [term for term in came if _group(term) not in paired]
    exclusive = bool(paired & role("exclusive"))
    if any(not (term.kind in _INCIDENTAL or term.kind == "label" or (term.kind == "name" and term.attached) or (term.key in ("prefer", "main", "drive", "code", "write") and paired & role("switchable"))) for term in loose_old):
        return False
    if any(not (term.kind in _INCIDENTAL or term.kind == "label" or term.kind == "name" or term.key in ("prefer", "main")) for term in loose_new):
        return False
    if exclusive:
        return True
    if paired == {"when"}:
        return bool(frame) and (_same_calendar(gone, came) or strong)
    if paired == {"label"}:
        return bool(frame) and (strong or "@is" in old.marks or "@self" in old.marks)
    plural = (old.keys & role("many")) - ({"have"} if paired & {"phone", "laptop", "car"} else set())
    if plural and not (strong and frame) and not frame & role("single"):
        return False
    if paired & role("switchable"):
        return strong or bool(frame) or bool(paired & {"editor", "os", "phone", "browser", "car", "laptop", "shell", "bank"}) or "use" in old.keys & new.keys
    if not frame or len(paired - {"when"}) > 1:
        return False
    before, after = (next(term for term in terms if _group(term) in paired) for terms in (gone, came))
    if before.link != after.link and after.link not in ("@to", "@is") and before.link != "@is":
        return False
    if before.kind in ("", "verb"):
        return len(gone) <= 2 and len(came) <= 2 and (strong and before.kind == "" and (len(frame) > 1 or "@moved" in new.marks or "answer" not in frame) or len(frame) > 1 and before.link != "@is" and before.kind == "")
    return True
