"""Decides whether a new note gives another value to something that has only one."""

from collections.abc import Callable
from dataclasses import dataclass

from language.subject.alignment import (
    borrows_other_subject,
    has_role,
    is_light,
    is_situation,
    is_subject,
    keys,
    missing,
)
from language.subject.concepts import UNSPACED_LANGUAGES, Term
from language.subject.lexicon import kinds, role
from language.subject.reading import PLACES, ParsedNote

_IDENTIFYING = frozenset({"name", "timezone", "language", "job", "person", "country"})
_CHANGE_MARKS = frozenset({"@now", "@switch"})


@dataclass(frozen=True)
class Difference:
    old: ParsedNote
    new: ParsedNote
    gone: list[Term]
    came: list[Term]
    frame: set[str]  # what both notes say

    @property
    def terms(self) -> list[Term]:
        return self.gone + self.came

    @property
    def kinds(self) -> set[str]:
        return {term.kind for term in self.terms}

    @property
    def groups(self) -> set[str]:
        return {_group(term) for term in self.terms}

    @property
    def paired(self) -> set[str]:
        """The groups in which one value went and another came."""
        return {_group(term) for term in self.gone} & {_group(term) for term in self.came}

    @property
    def links(self) -> set[str]:
        return {self.gone[0].link, self.came[0].link}

    @property
    def topic(self) -> set[str]:
        return {term.key for term in self.old.said if term.topic}

    @property
    def stated(self) -> bool:
        """Whether both values are what something is said to be, rather than where or when it is."""
        return self.links <= {"@is", "", "@as", "@to"} or self.old.language in UNSPACED_LANGUAGES


def replaces_value(old: ParsedNote, new: ParsedNote) -> bool:
    if new.past or "@also" in new.marks or ("@also" in old.marks and not new.changed):
        return False
    # A word of change that both notes have belongs to a template, and is no news.
    announced = new.changed and old.marks & _CHANGE_MARKS != new.marks & _CHANGE_MARKS
    is_limit = not old.said and bool(old.keys & {"before", "after"})  # "No calls before 10"
    before = old.denied if is_limit else old.said
    turned_down = set() if is_limit else keys(new.denied) - keys(new.said)
    if "@switch" in new.marks:
        turned_down |= {term.key for term in new.said if term.link == "@from"}
        if _leaves_something_else(old, new):
            return False
    gone = missing(before, new) + [term for term in before if term.key in turned_down and term.kind != "verb"]
    if not gone or any(term.link == "@and" and _group(term) != "when" for term in gone):
        return False
    clauses = [
        clause for clause in new.clauses if clause.negated == is_limit and not borrows_other_subject(clause, new, old)
    ]
    whole = [[term for clause in clauses for term in clause.terms]]
    for after in [clause.terms for clause in clauses] if announced else whole:
        if not (came := missing(after, old)):
            continue
        frame = {term.key for term in before + after if not is_light(term) and term not in gone + came}
        difference = Difference(old, new, gone, came, frame)
        if _is_single_valued(difference) or (announced and _is_announced(difference)):
            return True
    return False


def _leaves_something_else(old: ParsedNote, new: ParsedNote) -> bool:
    """Whether the note names what it switched from, and that is not the old note's value."""
    left = [term for clause in new.clauses if clause.aside for term in clause.terms if term.kind not in ("", "verb")]
    return bool(left) and len(missing(left, old)) == len(left)


def _group(term: Term) -> str:
    if term.kind in role("when"):
        return "when"
    return "transport" if term.key in ("drive", "car") else term.kind


def _is_one_phrase(terms: list[Term]) -> bool:
    return all(term.attached or _group(term) == "when" or term.link in (terms[0].link, "@of") for term in terms[1:])


def _is_same_sort_of_time(d: Difference) -> bool:
    """A weekday does not replace an hour."""
    return d.groups == {"when"} and bool({term.kind for term in d.gone} & {term.kind for term in d.came})


# With no word of change, the notes must differ in one value alone, of something known to have one.


def _is_single_valued(d: Difference) -> bool:
    if any(term.link in ("@for", "@when") for term in d.terms):
        return False
    if len(d.groups) == 1 and (d.groups <= role("exclusive") or (d.groups == {"condition"} and d.topic)):
        return _are_opposites(d)
    if any(term.topic or term.kind in ("person", "modal", "label") for term in d.terms) or _may_be_another(d):
        return False
    return _is_one_phrase(d.gone) and _is_one_phrase(d.came) and any(rule(d) for rule in _ATTRIBUTES)


def _are_opposites(d: Difference) -> bool:
    """Short or long answers; but one can own a short and a long ladder, or like both dark and light beer."""
    if d.old.keys & role("many") - {"have", "want", "like", "eat", "speak"}:
        return False
    if "have" in d.old.keys and any(term.determiner == "@a" for term in d.terms):
        return False
    return "like" not in d.old.keys or bool(d.old.keys & role("style")) or d.frame <= {"like", "prefer"}


def _may_be_another(d: Difference) -> bool:
    """Whether "my friend" or "my son" could be a second one."""
    if d.new.changed or any(term.topic and term.spelling for term in d.old.said):
        return False
    people = {term.key for term in d.old.said if term.kind in ("person", "pet")} & d.frame - role("unique")
    return bool(people & role("numerous") or (people and d.frame & {"name", "age"}))


def _favourite(d: Difference) -> bool:
    if "favourite" in d.frame or "prefer" in d.topic:
        is_of_a_sort = len(d.groups) == 1 and not d.groups & {"", "name"}
        return d.stated and (len(d.frame - {"like", "prefer"}) > 1 or bool(d.old.keys & role("light")) or is_of_a_sort)
    return "main" in d.frame and d.stated and d.kinds <= role("switchable") | {"name", "language", "instrument"}


def _identifier(d: Difference) -> bool:
    if not d.stated:
        return False
    is_plain = len(d.gone) == len(d.came) == 1 and d.gone[0] is d.old.terms[-1] and d.came[0] is d.new.terms[-1]
    if "name" in d.frame:
        is_name = d.kinds == {"name"} or (is_plain and d.kinds <= {"name", ""})
        return is_name and "have" not in d.old.keys and "@a" not in d.old.marks
    if "email" in d.frame:
        return all("@" in term.key for term in d.terms)
    if d.frame & {"pronoun", "username", "nickname", "surname", "codename"} and is_plain:
        return True
    if d.frame & role("identifier"):
        return all(any(term.kind in _IDENTIFYING for term in terms) for terms in (d.gone, d.came))
    return d.kinds == {"name"} and bool(d.frame) and d.frame <= role("unique")


def _home(d: Difference) -> bool:
    if not d.frame & {"live", "born", "origin", "raised"} or not _is_same_scale(d):
        return False
    if not (d.links <= {"@in", "@to", "@is", ""} or d.links in ({"@on"}, {"@at"})):
        return False
    if "born" in d.frame and _is_same_sort_of_time(d):
        return True
    if d.kinds <= {"", "name"} and d.links == {"@in"} and not any(term.determiner for term in d.terms):
        return len(d.gone) == len(d.came) == 1 or d.kinds == {"name"}  # a town, even one typed in lower case
    return len(d.kinds) == 1 and d.kinds <= PLACES


def _is_same_scale(d: Difference) -> bool:
    """A new street says nothing of the town."""
    return bool(keys(d.gone) & role("street")) or not keys(d.came) & role("street")


def _job(d: Difference) -> bool:
    if "work" not in d.frame or d.frame & {"like", "want"}:
        return False
    if "job" in d.paired and d.kinds <= {"job", "rank", ""}:
        return d.links <= {"@as", "@is"} and ("@as" in d.links or "work" in d.topic)
    return d.kinds in ({"name"}, {"workplace"}) and _is_same_sort_of_workplace(d.gone[0], d.came[0])


def _is_same_sort_of_workplace(before: Term, after: Term) -> bool:
    """An employer does not replace a city."""
    cities = [term for term in (before, after) if kinds().get(term.key) == "city"]
    if len(cities) == 1 and cities[0].link != "@at":
        return False
    links = {before.link, after.link}
    return links <= {"@at", "@is", "@to", ""} or links <= {"@in", "@to"}


def _setting(d: Difference) -> bool:
    if d.kinds == {"language"}:
        return "answer" in d.frame
    return d.kinds == {"currency"} and not d.old.keys & role("many")


def _equipment(d: Difference) -> bool:
    if "drive" in d.frame and d.links <= {"", "@is"} and d.kinds & {"car", "name"}:
        return d.kinds <= {"car", "name", "colour"}
    if d.topic & role("switchable") and d.links == {"@is"} and d.kinds <= {"name", "number", *d.topic}:
        return d.kinds != {"number"}
    if len(d.groups) > 1:
        return False
    if d.topic and d.groups <= {"os", "database", "cloud", "framework"}:
        return True
    if d.groups == {"colour"}:
        return bool(d.topic) and d.stated
    return bool(d.frame & {"commute", "prefer"}) and d.groups <= {"transport", "editor", "os", "browser"}


def _time_or_amount(d: Difference) -> bool:
    if not _is_same_sort_of_time(d):
        return False
    if "number" in d.frame:  # "my phone number is 5" has one value, "fact number 5" is one of a series
        return d.links <= {"@is", "@to"}
    if d.frame & role("measured") or ("prefer" in d.frame and d.kinds == {"daytime"}):
        return not ("age" in d.frame and "@a" in d.old.marks and "have" in d.old.keys)
    if d.frame & {"wake", "sleep", "start", "finish"} and d.kinds == {"number"}:
        return True
    if d.topic and "@is" in d.old.marks and "@a" not in d.old.marks and not d.topic & role("many"):
        return "weekday" not in d.kinds or not d.topic & role("recurring")
    return d.kinds == {"number"} and _is_amount(d.gone[0], d.old) and _is_amount(d.came[0], d.new)


def _is_amount(number: Term, note: ParsedNote) -> bool:
    """Whether the number counts something: "two cats", "4 spaces", "a team of 6"."""
    if number.determiner or number.attached or number.link in ("@at", "@on"):
        return False
    if number.link == "@of":
        return "team" in note.keys
    following = note.terms[note.terms.index(number) + 1 :]
    return bool(following) and following[0].attached and _group(following[0]) != "when"


_ATTRIBUTES: list[Callable[[Difference], bool]] = [
    _favourite,
    _identifier,
    _home,
    _job,
    _setting,
    _equipment,
    _time_or_amount,
]


# After a word of change, the new value only has to be of the old one's sort.


def _is_announced(d: Difference) -> bool:
    if any(is_subject(term) and term.kind not in role("exclusive") for term in d.terms):
        return False
    if "live" in d.frame and _has_moved(d):
        return True
    if any(is_situation(term) for term in d.terms):
        return False
    if "work" in d.frame and _has_new_job(d):
        return True
    if _is_switched_to(d):
        return True
    unpaired = [term for term in d.terms if _group(term) not in d.paired]
    return bool(d.paired) and all(_is_aside(term, d) for term in unpaired) and _is_rival(d)


def _has_moved(d: Difference) -> bool:
    if not _is_same_scale(d) or any(term.kind == "number" and len(term.key) == 4 for term in d.came):
        return False  # a move in a named year may be long past
    if any(term.kind == "verb" for term in d.terms) or not ("live" in d.new.keys or "dwelling" in d.paired):
        return False
    before = {term.kind for term in d.gone if term.link in ("@in", "@on", "@at", "@is", "")} & PLACES
    after = {term.kind for term in d.came if term.link in ("@in", "@on", "@at", "@to", "@for", "")} & PLACES
    if "live" not in d.old.keys or ("have" in d.new.keys and "live" not in d.new.keys):
        return False
    return bool(before - {"dwelling"} and after - {"dwelling"}) or before == {"dwelling"} <= after


def _has_new_job(d: Difference) -> bool:
    if any(term.kind == "verb" for term in d.terms) or any(term.kind == "weekday" for term in d.came):
        return False
    before, after = ([term for term in terms if term.kind in ("name", "workplace")] for terms in (d.gone, d.came))
    if before and after and _is_same_sort_of_workplace(before[0], after[0]):
        return True
    return "job" in d.paired and (bool(after) or not any(term.link == "@at" for term in before))


def _is_switched_to(d: Difference) -> bool:
    """Whether the note names a thing of the old one and what it became: "We've switched our tests to Vitest"."""
    values = [term for term in d.gone if not has_role(term, "generic")]
    things = d.frame - role("many") - role("asking") - {"work", "live", "team"}
    if not values or not (things or "team" in d.frame - d.topic) or any(term.kind == "verb" for term in values):
        return False
    if not (_is_one_phrase(values) and _is_one_phrase(d.came)):
        return False
    groups = {_group(values[0]), _group(d.came[0])}
    is_tool = len(groups) == 2 and "name" in groups and groups <= role("switchable") | {"name"}
    if "@switch" in d.new.marks and d.came[0].link == "@to":
        return len(groups) == 1 or is_tool or (groups == {"", "name"} and not d.topic and bool(values[0].link))
    return is_tool and values[0].link == d.came[0].link and not d.old.keys & role("many")


def _is_aside(term: Term, d: Difference) -> bool:
    """Whether a word with no counterpart leaves the subject as it is."""
    if has_role(term, "incidental") or term.kind == "label" or term.key in ("prefer", "main") or term.link == "@since":
        return True
    if d.paired == {"when"} and has_role(term, "timing"):
        return True
    if term.kind == "name":
        return term.attached or term in d.came
    return has_role(term, "generic") and bool(d.paired & role("switchable") or d.frame)


def _is_rival(d: Difference) -> bool:
    """Whether the new value takes the old one's place, and does not stand beside it."""
    strong = "@switch" in d.new.marks
    if d.paired & role("exclusive"):
        return True
    if d.paired == {"when"}:
        return bool(d.frame) and (strong or bool({t.kind for t in d.gone} & {t.kind for t in d.came}))
    if d.paired == {"label"}:
        return bool(d.frame) and (strong or bool(d.old.marks & {"@is", "@self"}))
    one_at_a_time = bool(d.paired & role("personal"))
    many = d.old.keys & role("many") - ({"have"} if one_at_a_time else set())
    if many and not (strong and d.frame):
        return False
    if d.paired & role("switchable"):
        return strong or one_at_a_time or bool(d.frame)
    if not d.frame - {"work", "live"} or len(d.paired - {"when"}) > 1:
        return False
    before, after = (next(term for term in terms if _group(term) in d.paired) for terms in (d.gone, d.came))
    if before.link not in (after.link, "@is") and after.link not in ("@to", "@is"):
        return False
    if before.kind == "":  # two unknown words are rivals only in a well-matched frame
        is_short = len(d.gone) <= 2 and len(d.came) <= 2 and "number" not in d.kinds
        return is_short and len(d.frame - role("asking")) > (0 if strong else 1) and (strong or before.link != "@is")
    return before.kind != "verb"
