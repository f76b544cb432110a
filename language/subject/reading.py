"""Reads a note into clauses: what each is about, what it denies, and whether it announces a change."""

from dataclasses import dataclass, field
from functools import lru_cache

from language.subject.concepts import UNSPACED_LANGUAGES, Term, concepts
from language.subject.lexicon import role, table

PLACES = frozenset({"name", "country", "region", "dwelling"})
_LINKS = frozenset(
    {"@is", "@s", "@in", "@at", "@on", "@for", "@of", "@as", "@with", "@to", "@from", "@since", "@when", "@and"}
)
_DETERMINERS = frozenset({"@a", "@the", "@my", "@self"})
_CLAUSE_OPENERS = frozenset({"@self", "@my", "@not", "@now", "@switch", "@past"})


@dataclass(slots=True, eq=False)
class ParsedClause:
    terms: list[Term] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    negated: bool = False
    aside: bool = False  # holds only what is turned down: "instead of X", "without X", "switched from X"


@dataclass(frozen=True, slots=True)
class ParsedNote:
    language: str
    clauses: list[ParsedClause]
    said: list[Term]
    denied: list[Term]
    keys: frozenset[str]
    implied: frozenset[str]  # what it says without the word: "Vim" names an editor
    marks: frozenset[str]

    @property
    def terms(self) -> list[Term]:
        return self.said + self.denied

    @property
    def changed(self) -> bool:
        return "@now" in self.marks or "@switch" in self.marks

    @property
    def past(self) -> bool:
        return "@past" in self.marks and "@since" not in self.marks and not self.changed


@lru_cache(maxsize=256)
def read(text: str) -> ParsedNote:
    language, run = concepts(text)
    parser = _Parser(language)
    for term, following in zip(run, [*run[1:], Term("@end")], strict=False):
        if term.is_mark:
            parser.mark(term.key, following)
        else:
            parser.add(term)
    clauses = [clause for clause in parser.clauses if clause.terms]
    for clause in clauses:
        _say_positively(clause)
        if (verb := _unsaid_verb(clause)) and all(term.key != verb for term in clause.terms):
            clause.terms.append(Term(verb, "verb"))
    terms = [term for clause in clauses for term in clause.terms]
    marks = frozenset(mark for clause in parser.clauses for mark in clause.marks)
    return ParsedNote(
        language,
        clauses,
        said=[term for clause in clauses if not clause.negated for term in clause.terms],
        denied=[term for clause in clauses if clause.negated for term in clause.terms],
        keys=frozenset(term.key for term in terms),
        implied=_implied(terms, marks),
        marks=marks,
    )


class _Parser:
    """Groups terms into clauses, and notes on each term the marks that lead up to it."""

    link: str
    determiner: str
    attached: bool
    in_topic: bool
    in_condition: bool

    def __init__(self, language: str) -> None:
        self.language = language
        self.clauses: list[ParsedClause] = []
        self._open()

    def add(self, term: Term) -> None:
        terms = self.clause.terms
        is_noun = (self.determiner and not self.attached) or (term.key == "meeting" and not terms)
        if term.kind == "verb" and self.language != "ja" and not is_noun:
            self._end_topic()
        if term.kind == "number" and self._absorbs(term):
            return
        if "@joined" in self.clause.marks and not terms and not self.determiner:
            self.link = "@at"
        if term.kind == "number" and self.determiner == "@my" and self.in_topic and not self.attached:
            term.key += "th"  # "my second child" is not two children
            term.kind = "label"
        term.kind = self._kind_here(term)
        term.link = "@when" if self.in_condition else self.link
        term.determiner, term.attached = self.determiner, self.attached
        terms.append(term)
        self.attached = term.kind not in ("verb", "modal") and term.key not in role("light verb")
        if not self.attached:
            self.determiner = ""
        if term.kind == "verb":
            self.link = ""

    def mark(self, mark: str, following: Term) -> None:
        if mark == "@colon":
            mark = "@is" if self.in_topic and self.clause.terms and not self.clause.negated else "@but"
        if mark == "@but" or (mark == "@and" and following.key in _CLAUSE_OPENERS):
            self._break()
        elif self._turns_down(mark, following):
            self.clause.marks.add(mark if mark != "@to" else "@than")
            self._open(aside=True)
        elif mark == "@than":
            self.add(Term("than", "modal"))
        elif mark in _LINKS:
            self._link(mark, following)
        elif mark in _DETERMINERS:
            self.clause.marks.add(mark)
            self.determiner, self.attached = ("" if mark == "@self" else mark), False
            if mark == "@self" and self.language != "zh":  # 我妈妈 is "my mother"
                self.in_topic, self.link = False, ""
        else:
            self._modify(mark)

    @property
    def clause(self) -> ParsedClause:
        return self.clauses[-1]

    def _open(self, aside: bool = False) -> None:
        self.clauses.append(ParsedClause(negated=aside, aside=aside))
        self.link = self.determiner = ""
        self.attached, self.in_topic, self.in_condition = False, not aside, False

    def _break(self) -> None:
        terms = self.clause.terms
        is_preamble = terms and terms[0].link in ("@for", "@when", "@in", "@at", "@on")
        if is_preamble and not self.clause.marks & {"@is", "@now", "@not"}:  # "For recipes, use grams"
            self.link, self.attached, self.in_topic, self.in_condition = "", False, False, False
        else:
            self._open()

    def _end_topic(self) -> None:
        if self.in_topic:
            for term in self.clause.terms:
                term.topic = term.key != "answer"
        self.in_topic = False

    def _absorbs(self, number: Term) -> bool:
        """Whether the number belongs to the word before it: "a red one", "thirty four"."""
        if not self.attached:
            return False
        last = self.clause.terms[-1]
        if last.key in role("tens") and len(number.key) == 1 and number.key.isdigit():
            last.key = last.key[0] + number.key
            return True
        return number.key == "1" and bool(self.determiner) and self.link == "@is"

    def _kind_here(self, term: Term) -> str:
        """The term's kind, where its place in the clause overrules the word lists."""
        terms = self.clause.terms
        if term.kind == "number" and self.attached and self._is_labelled(terms[-1]):
            return "label"
        if term.kind in role("brand") and self.link == "@at":
            return "name"  # an employer, not a product
        if term.key == "manager" and (self.determiner == "@a" or self.link == "@as") and not self.in_topic:
            return "job"
        if term.kind == "job" or (not term.kind and self.link == "@as" and any(verb.key == "work" for verb in terms)):
            return "person" if self._is_someone_else() else "job"
        if term.kind == "name" and self.language == "de" and (self.determiner or not self.link):
            return ""  # German capitalises every noun
        return term.kind

    def _is_someone_else(self) -> bool:
        """Whether a job names another person here: "my dentist", "I need a plumber", "I changed dentists"."""
        if self.determiner == "@my" or ("@moved" in self.clause.marks and not self.link):
            return True
        return any(term.key in role("hiring") for term in self.clause.terms)

    def _is_labelled(self, noun: Term) -> bool:
        takes_value = noun.key in role("numbered") or self.language in UNSPACED_LANGUAGES
        return noun.kind in ("", "name", "person", "pet") and not takes_value

    def _turns_down(self, mark: str, following: Term) -> bool:
        terms, marks = self.clause.terms, self.clause.marks
        if mark == "@than":
            return any(term.key in ("prefer", "like") for term in terms)
        if mark == "@to":  # "I prefer tea to coffee", but not "I prefer Anna to call"
            return following.kind != "verb" and any(term.key == "prefer" for term in terms[:-1])
        if mark == "@from":
            return bool(marks & {"@moved", "@relocated"})
        if mark == "@not" and self.language == "en":  # "tabs not spaces"
            return self.attached and not self.in_topic and not self.clause.negated and not following.is_mark
        return mark in ("@instead", "@without", "@replaced")

    def _link(self, mark: str, following: Term) -> None:
        if self.clause.aside and self.clause.terms and mark not in ("@and", "@of", "@s"):
            self.clauses[-2:] = self.clauses[-1], self.clauses[-2]  # back to the clause that was interrupted
            if mark in ("@with", "@for", "@on") and "@replaced" in self.clause.marks:
                mark = "@to"
        elif mark == "@for" and self.clause.terms and self.clause.marks & {"@left", "@dropped"}:  # "left X for Y"
            self._open()
            mark = "@to"
        if mark == "@for" and "@moved" in self.clause.marks and "@to" not in self.clause.marks:
            mark = "@to"  # "rescheduled for June"
        if mark == "@is" and following.key == "@my":  # "Vim is my editor" is about the editor
            self.in_topic = False
            for term in self.clause.terms:
                term.kind = term.kind or ("name" if term.spelling else "")
        elif mark == "@is":
            self._end_topic()
        elif mark == "@s" and self.clause.terms:
            self.clause.terms[-1].topic = True
        self.clause.marks.add(mark)
        self.link, self.determiner, self.attached = mark, "", False
        self.in_condition |= mark == "@when"

    def _modify(self, mark: str) -> None:
        clause = self.clause
        if mark == "@plus" and "@ne" not in clause.marks:  # French: "ne … plus" is "no longer"
            return
        if mark == "@left" and (self.determiner or self.link):
            self.add(Term("left"))
            return
        if mark in ("@not", "@plus", "@left"):
            clause.negated = not clause.negated
        if mark in ("@plus", "@left"):
            clause.marks.add("@switch")
        if mark in ("@not", "@moved", "@relocated") and self.language != "ja":
            self._end_topic()
        clause.marks.add(mark)
        self.attached = False


def _say_positively(clause: ParsedClause) -> None:
    """Read "Don't give long answers" as "Give short answers"."""
    manner = [term for term in clause.terms if term.key not in role("asking") | role("light verb")]
    is_style = "@order" in clause.marks or any(term.key == "answer" for term in clause.terms)
    if clause.negated and is_style and len(manner) == 1 and manner[0].key in table("opposite"):
        manner[0].key = max(table("opposite")[manner[0].key], key=len)
        clause.negated = False


def _unsaid_verb(clause: ParsedClause) -> str | None:
    """What "I moved to Oslo", "I joined Bosch", "I'm a nurse" and "I'm 41" are about."""
    terms, marks = clause.terms, clause.marks
    rest = [term for term in terms if not (term.topic and (term.kind in ("person", "pet") or term.spelling))]
    if not rest:
        return None
    first = rest[0]
    if "@relocated" in marks and first.link in ("@to", "@for"):
        is_town = not first.kind and not first.determiner  # typed in lower case
        return "live" if first.kind in PLACES or is_town or any(term.kind == "dwelling" for term in rest) else None
    if "@joined" in marks:
        return "work" if any(term.kind == "job" for term in rest) else "member"
    is_job = any(term.kind == "job" and term.link in ("", "@is", "@as", "@to") for term in rest)
    if is_job and all(term.kind != "verb" for term in rest):
        return "work"
    if len(rest) == 1 and first.kind == "number" and first.link == "@is" and len(first.key) < 3:
        return "age"
    return None


def _implied(terms: list[Term], marks: frozenset[str]) -> frozenset[str]:
    implies = table("implies")
    implied = {term.kind for term in terms if term.kind not in ("name", "number", "person", "label")}
    for term in terms:
        implied.update(implies.get(term.key, ()), implies.get(term.kind, ()))
        if term.key in role("style") or term.kind in role("style"):
            implied |= role("asking")
    if "@order" in marks:
        implied |= role("asking")
    if "@got" in marks or any(term.key in role("detached") for term in terms):
        implied -= role("activity")
    return frozenset(implied)
