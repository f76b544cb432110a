"""Loads the word lists in `language/lexicon/subject/`, which turn the phrases of each language into concepts.

    [editor]                                the kind of the concepts below
    vscode: vs code, visual studio code     phrases for one concept
    vim, emacs                              concepts that are their own phrase
    @not like: hate, can not (stand|bear)   several concepts at once; brackets hold alternatives
    -: please                               phrases that mean nothing

A concept that starts with @ is a grammatical mark, which `reading` interprets. The English lists give every
concept its kind; the other languages only point at those concepts. Where two lines hold one phrase, the first wins.
`roles.txt` says how concepts and kinds behave in the rules.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path

from language.subject.tokens import stem, tokens

FOLDER = Path(__file__).parent.parent / "lexicon" / "subject"
_CHOICE = re.compile(r"\(([^()]*)\)")

Phrase = tuple[str, ...]
Concepts = tuple[str, ...]


@dataclass(frozen=True)
class ConceptLexicon:
    exact: dict[Phrase, Concepts]
    stemmed: dict[Phrase, Concepts]
    longest: dict[str, int]  # by the stem of a phrase's first word

    def match(self, words: Phrase, stems: Phrase, start: int) -> tuple[int, Concepts | None]:
        """The length and meaning of the longest phrase at `start`; an unknown word has no meaning."""
        for end in range(min(len(words), start + self.longest.get(stems[start], 0)), start, -1):
            concepts = self.exact.get(words[start:end])
            if concepts is None:
                concepts = self.stemmed.get(stems[start:end])
            if concepts is not None:
                return end - start, concepts
        return 1, None


def _lines(pattern: str) -> Iterator[str]:
    for path in sorted(FOLDER.glob(pattern)):
        yield from (line for line in path.read_text(encoding="utf-8").splitlines() if line and line[0] != "#")


def _spellings(phrase: str) -> Iterator[str]:
    parts = [part.split("|") for part in _CHOICE.split(phrase)]
    return map("".join, product(*parts))


def _entries(language: str) -> Iterator[tuple[str, Concepts, str]]:
    """Each phrase with its concepts and the kind of its section."""
    kind = ""
    for line in _lines(f"{language}*.txt"):
        if line.startswith("["):
            kind = line.strip("[]")
            continue
        meaning, _, phrases = line.rpartition(": ")
        for phrase in phrases.split(", "):
            concepts = () if meaning == "-" else tuple((meaning or phrase.replace(" ", "-")).split())
            yield from ((spelling, concepts, kind) for spelling in _spellings(phrase))


@cache
def lexicon(language: str) -> ConceptLexicon:
    exact: dict[Phrase, Concepts] = {}
    for spelling, concepts, _ in _entries(language):
        exact.setdefault(tuple(word.lower() for word in tokens(spelling.replace(" '", "'"))), concepts)
    if language != "en":
        exact = {(name,): (name,) for name, kind in kinds().items() if kind in role("international")} | exact
    meanings = defaultdict(set)
    longest: dict[str, int] = {}
    for phrase, concepts in exact.items():
        stems = tuple(stem(word, language) for word in phrase)
        longest[stems[0]] = max(len(phrase), longest.get(stems[0], 0))
        if _inflects(phrase, concepts, language):
            meanings[stems].add(concepts)
    stemmed = {stems: found.pop() for stems, found in meanings.items() if len(found) == 1}
    if language == "en":
        nouns = {phrase: concepts for phrase, concepts in exact.items() if _is_exact_noun(phrase, concepts)}
        exact = {(*phrase[:-1], f"{phrase[-1]}s"): concepts for phrase, concepts in nouns.items()} | exact
    return ConceptLexicon(exact, stemmed, longest)


def _is_exact_noun(phrase: Phrase, concepts: Concepts) -> bool:
    """Whether an English noun has only its plural: an accountant is no account, and an animator no animal."""
    return bool(concepts) and (kinds().get(concepts[0]) in ("job", "person") or phrase[-1] in role("uninflected"))


def _inflects(phrase: Phrase, concepts: Concepts, language: str) -> bool:
    """Whether other forms of the phrase mean the same. Grammar lies in the ending: "moved to" is not "moving to"."""
    if not concepts or concepts[0].startswith("@"):
        return concepts in (("@not", "like"), ("@not",)) and len(phrase[0]) > 3
    if kinds().get(concepts[0]) in role("brand"):  # "awful" is not AWS
        return False
    if language == "en" and (_is_exact_noun(phrase, concepts) or phrase[-1].endswith("ly")):
        return False
    return len(phrase) == 1 or not (kinds().get(concepts[0]) == "modal" or phrase[0].endswith("ing"))


@cache
def kinds() -> dict[str, str]:
    return {concepts[0]: kind for _, concepts, kind in _entries("en") if kind and len(concepts) == 1}


@cache
def role(name: str) -> frozenset[str]:
    """The concepts and kinds that `roles.txt` lists under the name, as `reading` spells them."""
    return frozenset(_roles().get(name, ()))


@cache
def table(verb: str) -> dict[str, frozenset[str]]:
    """The lines "VERB X: Y Z" of `roles.txt`, by X."""
    rows = {name.removeprefix(f"{verb} "): role(name) for name in _roles() if name.startswith(f"{verb} ")}
    return {stem(name, "en"): members for name, members in rows.items()} | rows


@cache
def _roles() -> dict[str, set[str]]:
    roles: dict[str, set[str]] = defaultdict(set)
    for line in _lines("roles.txt"):
        name, _, members = line.partition(": ")
        roles[name] |= {form for member in members.split() for form in (member, stem(member, "en"))}
    return roles
