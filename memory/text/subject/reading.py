"""Reads a note into clauses of concepts, with what each clause denies and whether it announces a change."""

import re
from dataclasses import dataclass, field
from functools import cache, lru_cache

from memory.text.subject.lexicon import implications, kinds, lexicon, role
from memory.text.subject.tokens import stem, tokens

_KANA = re.compile("[\u3040-\u30ff]")
_HAN = re.compile("[\u3400-\u9fff]")
_CYRILLIC = re.compile("[а-я]")
_LATIN = ("en", "es", "fr", "de", "pt")
_UNSPACED = ("zh", "ja")
_PUNCTUATION = dict.fromkeys(",;.!。、", "@but") | dict.fromkeys(":=-–—", "@colon") | {"/": "@and", "?": "maybe"}
_LINKS = frozenset({"@is", "@in", "@on", "@for", "@of", "@as", "@with", "@to", "@from", "@when", "@and", "@s"})
_DETERMINERS = frozenset({"@a", "@the", "@my", "@self"})
PLACES = frozenset({"name", "country", "region", "dwelling"})


@dataclass(slots=True)
class Term:
    key: str
    kind: str  # a section of the word lists, "name", "number", "label", or "" for any other word
    link: str = ""  # the preposition or copula that leads its phrase
    determiner: str = ""
    attached: bool = False  # it directly follows another term, as in a compound
    topic: bool = False  # it is part of what the clause is about
    spelling: str = ""  # of a capitalised word, whose ending a stem must not blur


@dataclass(slots=True)
class Clause:
    terms: list[Term] = field(default_factory=list)
    marks: set[str] = field(default_factory=set)
    negated: bool = False
    aside: bool = False  # only what is turned down: "instead of X", "without X", "from X"


@dataclass(frozen=True, slots=True)
class Reading:
    language: str
    clauses: list[Clause]
    said: list[Term]
    denied: list[Term]
    keys: frozenset[str]
    implied: frozenset[str]
    marks: frozenset[str]

    @property
    def changed(self) -> bool:
        return "@now" in self.marks or "@switch" in self.marks


@cache
def _languages_by_word() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for language in _LATIN:
        for word in {word for phrase in lexicon(language).exact for word in phrase}:
            found.setdefault(word, []).append(language)
    return found


def _language(text: str, words: tuple[str, ...]) -> str:
    if not text.isascii():
        for language, script in (("ja", _KANA), ("zh", _HAN), ("ru", _CYRILLIC)):
            if script.search(text):
                return language
    votes = [language for word in words for language in _languages_by_word().get(word, ())]
    return max(_LATIN, key=votes.count)


def _unknown(token: str, root: str, language: str, opening: bool) -> Term:
    if token[0].isdigit():
        return Term(token, "number")
    if language in _UNSPACED:
        return Term(root, "name")
    capital = token[0].isupper()
    named = (capital and not opening) or not token.isalpha()
    return Term(root, "name" if named else "", spelling=token.lower() if capital and language != "ru" else "")


def _concepts(text: str) -> tuple[str, list[Term]]:
    """The language, and the note as a flat run of terms and marks."""
    raw = tokens(text)
    words = tuple(token.lower() for token in raw)
    language = _language(text, words)
    stems = tuple(stem(word, language) for word in words)
    known, kind_of = lexicon(language), kinds()
    found: list[Term] = []
    at, run = 0, False
    while at < len(words):
        word = words[at]
        length, concepts = known.match(words, stems, at)
        opening = at == 0 or words[at - 1] in ".!"
        if length == 1 and not opening and _is_name(raw, at, concepts, language):
            concepts = None
        if word in _PUNCTUATION and not (word == "-" and words[at + 1 : at + 2] and words[at + 1][0].isdigit() and found and found[-1].key == "utc"):
            concepts = (_PUNCTUATION[word],)
        if concepts is not None:
            found += [Term(key, "number" if key[0].isdigit() else kind_of.get(key, "")) for key in concepts]
        elif run and not word.isascii():
            found[-1].key += word
        else:
            if language == "en" and word.endswith("ed") and found and found[-1].key == "@self":
                found.append(Term("@past", ""))
            found.append(_unknown(raw[at], stems[at], language, opening))
        run = concepts is None and language in _UNSPACED and not word.isascii()
        at += length
    return language, found


def _is_name(raw: list[str], at: int, concepts: tuple[str, ...] | None, language: str) -> bool:
    """Whether a capital turns a small word into a name, as in "plan A", "I write Go" or "ask Will"."""
    if language != "en" or concepts is None or not raw[at][0].isupper() or raw[at] in ("I", "User"):
        return False
    small = not concepts or concepts[0][0] == "@" or kinds().get(concepts[0]) in ("modal", "verb")
    return small and raw[at - 1] not in ":-–—" and (len(raw[at]) == 1 or raw[at].istitle()) and concepts != ("@my",)


class _Parser:
    """Groups a run of terms and marks into clauses."""

    def __init__(self, language: str) -> None:
        self.language = language
        self.clauses = [Clause()]
        self.link = self.determiner = ""
        self.attached = False
        self.in_topic = True

    @property
    def clause(self) -> Clause:
        return self.clauses[-1]

    def open(self, aside: bool = False) -> None:
        self.clauses.append(Clause(negated=aside, aside=aside))
        self.link = self.determiner = ""
        self.attached, self.in_topic = False, not aside

    def close_aside(self) -> None:
        """Go back to the clause that an aside interrupted."""
        self.clauses[-2:] = self.clauses[-1], self.clauses[-2]

    def end_topic(self) -> None:
        if self.in_topic:
            for term in self.clause.terms:
                term.topic = True
        self.in_topic = False

    def add(self, term: Term) -> None:
        terms = self.clause.terms
        if term.kind == "verb" and self.language != "ja" and not (self.determiner and not self.attached):
            self.end_topic()
        if term.kind == "number" and self.attached:
            last = terms[-1]
            if last.kind == "number" and last.key.endswith("0") and len(term.key) == 1:  # "thirty four"
                last.key = last.key[:-1] + term.key
                return
            if last.kind in ("", "name", "person", "pet") and last.key not in role("counting"):
                term.kind = "number" if last.key in role("numbered") or self.language in _UNSPACED else "label"
        if term.kind == "job" and self.determiner == "@my":
            term.kind = "person"
        if term.kind == "name" and self.language == "de" and (self.determiner or not self.link):
            term.kind = ""  # German capitalises every noun
        term.link, term.determiner, term.attached = self.link, self.determiner, self.attached
        terms.append(term)
        self.attached = term.kind != "verb" and term.key not in role("light")
        if not self.attached:
            self.determiner = ""
        if term.kind == "verb":
            self.link = ""

    def mark(self, mark: str, following: str, rest: set[str]) -> None:
        clause = self.clause
        if mark == "@colon":
            mark = "@is" if self.in_topic and clause.terms and not clause.negated else "@but"
        if mark == "@but" or (mark == "@and" and following in ("@self", "@my", "@not", "@now", "@switch", "@past")):
            if not (clause.terms and all(term.link in ("@for", "@when", "@in", "@on") for term in clause.terms) and not clause.marks - _LINKS - _DETERMINERS):
                self.open()
            else:  # "For recipes, use grams" is one statement
                self.link, self.attached, self.in_topic = "", False, False
        elif mark in ("@instead", "@without") or (mark == "@than" and any(t.key in ("prefer", "like") for t in clause.terms)):
            clause.marks.add(mark)
            self.open(aside=True)
        elif mark == "@than":
            self.add(Term("than", "modal"))
        elif mark == "@from" and clause.marks & {"@moved", "@relocated"} and "@to" not in clause.marks:
            self.open(aside=True)
        elif mark == "@to" and any(term.key == "prefer" for term in clause.terms[:-1]) and clause.terms[-1].kind != "verb" and following not in role("verbs"):
            self.open(aside=True)
        elif mark == "@replaced":
            self.open(aside=True)
        elif mark in _LINKS:
            if clause.aside and clause.terms and mark not in ("@and", "@of", "@s"):
                self.close_aside()
                mark = "@to" if "@switch" in self.clause.marks and mark == "@with" else mark
            if mark == "@is" and following == "@my":  # "Vim is my editor" is about the editor
                self.in_topic = False
            elif mark in ("@is", "@s"):
                stays_open = mark == "@s" and self.in_topic
                self.end_topic()
                self.in_topic = stays_open
            self.clause.marks.add(mark)
            self.link, self.determiner, self.attached = mark, "", False
        elif mark in _DETERMINERS:
            clause.marks.add(mark)
            self.determiner, self.attached = ("" if mark == "@self" else mark), False
            if mark == "@self" and not clause.terms and self.language != "zh":
                self.in_topic = False
        else:
            self.modify(mark, rest)

    def modify(self, mark: str, rest: set[str]) -> None:
        clause = self.clause
        if mark == "@plus" and "@ne" not in clause.marks:
            return
        if mark in ("@not", "@no", "@plus", "@left"):
            if mark == "@left" and (self.determiner or self.link):
                self.add(Term("left", ""))
                return
            clause.negated = not clause.negated
            if mark in ("@plus", "@left"):
                clause.marks.add("@switch")
        if mark in ("@not", "@moved", "@relocated") and self.language != "ja":
            self.end_topic()
        clause.marks.add(mark)
        self.attached = False


def _complete(clause: Clause) -> None:
    """Add the verb that a clause leaves unsaid."""
    terms, marks = clause.terms, clause.marks
    keys = {term.key for term in terms}
    missing = None
    if "@relocated" in marks and all(term.kind == "person" or term.spelling for term in terms if term.topic):
        if any(term.kind in PLACES or not term.kind for term in terms if term.link in ("@to", "@for")):
            missing = "live"
    elif "@joined" in marks:
        missing = "work" if terms and terms[0].kind == "name" and not terms[0].determiner else "member"
    elif any(term.kind == "job" and term.link in ("", "@is", "@as", "@to") for term in terms) and not any(
        term.kind == "verb" for term in terms
    ):
        missing = "work"
    elif terms and "@is" in marks and terms[-1].kind == "number" and terms[-1].link == "@is" and len(terms[-1].key) < 3:
        if all(term.kind in ("person", "pet") or term.spelling for term in terms[:-1]):
            missing = "age"
    if missing and missing not in keys:
        terms.append(Term(missing, "verb"))


@lru_cache(maxsize=512)
def read(text: str) -> Reading:
    language, run = _concepts(text)
    parser = _Parser(language)
    for at, term in enumerate(run):
        if term.key[0] == "@" and term.key[1:].isalpha():
            parser.mark(term.key, run[at + 1].key if at + 1 < len(run) else "", set())
        else:
            parser.add(term)
    for clause in parser.clauses:
        _complete(clause)
    clauses = [clause for clause in parser.clauses if clause.terms]
    terms = [term for clause in clauses for term in clause.terms]
    table = implications()
    implied = {term.kind for term in terms if term.kind not in ("name", "number", "person", "label")}
    for term in terms:
        implied.update(table.get(term.key, ()), table.get(term.kind, ()))
        if term.key in role("style") or term.kind in role("style"):
            implied.update(role("asking"))
    return Reading(
        language,
        clauses,
        said=[term for clause in clauses if not clause.negated for term in clause.terms],
        denied=[term for clause in clauses if clause.negated for term in clause.terms],
        keys=frozenset(term.key for term in terms),
        implied=frozenset(implied),
        marks=frozenset(mark for clause in parser.clauses for mark in clause.marks),
    )
