"""Finds the phrases of `lexicon/sensitive/` in a note.

Each file there serves one language. A `[role]` line opens a section, and commas or line breaks part its phrases.
In a phrase, `*` stands for the rest of a word, `#` for a number and `a/b` for either word, and a word also matches with
a final s. The longest phrase wins. After changing a list, fit the weights again: `python -m training.sensitive`.

    TOPIC tells, TOPIC hints    usually reveals the topic; may reveal it
    trait                       a telling word that describes a person ("diabetic"); list it under its topic too
    job, interest, pet          may explain a telling phrase away
    self, kin, people           whom the note is about
    mine, own                   possessives; verbs of having, being and belonging
    amount                      money
    break                       joins two clauses
    harmless                    hides the words inside it ("technical debt")
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from language.words import UNSPACED, fold

FOLDER = Path(__file__).parent / "lexicon" / "sensitive"
LONGEST_WORD = 40

# A run of katakana is one word. Other scripts without spaces are matched a character at a time.
_LETTERS = rf"[ァ-ヺー]+|[{UNSPACED}]|[^\W_{UNSPACED}]+"
_TOKEN = re.compile(rf"\d+(?:[.,]\d+)+k?|{_LETTERS}|[$€£¥₽₹,;、。]")
_PATTERN = re.compile(rf"\*?(?:{_LETTERS})\*?|[#$€£¥₽₹]")

_NOT_LATIN = re.compile(r"[^\x00-\u024f€₽₹]")

# Short words that give a language away. Those that English shares with a neighbour ("a", "in", "me") are in neither.
_ENGLISH = frozenset(
    """
    i my the and is are of to for with have has had at it not we our user their they from that this been be by you
    """.split()
)
_FOREIGN = frozenset(
    """
    ich bin ist und nicht mein meine meinen meiner meinem habe der die das dem den ein eine einen einer mit fur von bei
    seit auf zu zur zum wir nutzer nutzerin benutzer aus nach wegen bitte sind wurde
    soy es estoy esta tengo tiene mi mis el la los las un una de del en y que por para con al se usuario usuaria desde
    je j suis est ai mon ma mes le les une du des et au aux pour avec sur pas dans depuis l utilisateur utilisatrice
    sou eu estou tenho tem meu minha um uma da dos na em e com nao ao os foi fui
    il di che sono ho ik een het van jag och jeg og
    """.split()
)


class TaggedPhrase(NamedTuple):
    """A listed phrase with its roles, or a single unlisted word with none."""

    text: str
    roles: frozenset[str] = frozenset()


@dataclass(slots=True)
class _Node:
    following: dict[str, "_Node"] = field(default_factory=dict)
    roles: frozenset[str] = frozenset()
    letters: int = 0


class SensitiveLexicon:
    def __init__(self, paths: list[Path]) -> None:
        self._root = _Node()
        self._patterns: set[str] = set()
        for path in paths:
            for role, phrase in entries(path):
                for patterns in _spellings(phrase):
                    self._add(patterns, role)
        for stop in ",;、。":
            self._add([stop], "break")
        self._inner = {pattern[1:-1] for pattern in self._patterns if pattern[0] == pattern[-1] == "*"}
        self._matching = lru_cache(maxsize=20_000)(self._patterns_matching)

    def spans(self, note: list[str]) -> list[TaggedPhrase]:
        """The note's tokens, with each listed phrase joined into one span."""
        matching = [self._matching(token[:LONGEST_WORD]) for token in note]
        longest = [self._longest(matching, start) for start in range(len(note))]
        found, start = [], 0
        while start < len(note):
            end, roles = longest[start]
            if roles and not is_topical(roles) and "harmless" not in roles:
                # "my" or "work in" must not swallow the first word of a phrase that says more.
                limit = next((at for at in range(start + 1, end) if _outlasts(longest[at], end)), end)
                if limit < end:
                    end, roles = self._longest(matching[:limit], start)
            found.append(TaggedPhrase(" ".join(note[start:end]), roles))
            start = end
        return found

    def forget_words(self) -> None:
        self._matching.cache_clear()

    def _add(self, patterns: list[str], role: str) -> None:
        node = self._root
        for pattern in patterns:
            node = node.following.setdefault(pattern, _Node())
        node.roles |= {role}
        node.letters = sum(len(pattern.strip("*")) + ("*" not in pattern) for pattern in patterns)
        self._patterns.update(patterns)

    def _patterns_matching(self, token: str) -> tuple[str, ...]:
        forms = {token, "#"} if token[0].isdigit() else {token}
        if len(token) > 3:
            forms.add(token.removesuffix("s"))
        forms.update([f"*{form[cut:]}" for form in forms for cut in range(len(form) - 1)])
        forms.update(f"{token[:cut]}*" for cut in range(2, len(token) + 1))
        if len(token) > 4:
            forms.update(f"*{inner}*" for inner in self._inner if inner in token)
        return tuple(sorted(forms & self._patterns))

    def _longest(self, matching: list[tuple[str, ...]], start: int) -> tuple[int, frozenset[str]]:
        best, best_end, nodes = self._root, start + 1, [self._root]
        for at in range(start, len(matching)):
            nodes = [node.following[key] for node in nodes for key in matching[at] if key in node.following]
            if not nodes:
                break
            for node in nodes:
                if node.roles and (at + 1, node.letters) > (best_end, best.letters):
                    best, best_end = node, at + 1
        return best_end, best.roles


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(_plain(text))


def is_english(note: list[str]) -> bool:
    """Whether the tokens read as English. A fragment counts unless another language's list knows more of it."""
    foreign = sum(token in _FOREIGN or bool(_NOT_LATIN.match(token)) for token in note)
    english = sum(token in _ENGLISH for token in note)
    if english != foreign:
        return english > foreign
    return bool(note) and _known(note, english_only=True) >= _known(note, english_only=False)


@cache
def is_topical(roles: frozenset[str]) -> bool:
    return any(role.endswith((" tells", " hints")) for role in roles)


def entries(path: Path) -> Iterator[tuple[str, str]]:
    """Each role and phrase in a word list."""
    role = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            role = line.strip("[]")
        else:
            yield from ((role, phrase.strip()) for phrase in line.split(",") if phrase.strip())


@cache
def lexicon(*, english_only: bool) -> SensitiveLexicon:
    return SensitiveLexicon(sorted(FOLDER.glob("en*.txt" if english_only else "*.txt")))


def _known(note: list[str], *, english_only: bool) -> int:
    return sum(len(span.text) for span in lexicon(english_only=english_only).spans(note) if span.roles)


def _outlasts(match: tuple[int, frozenset[str]], end: int) -> bool:
    return match[0] > end and is_topical(match[1])


def _plain(text: str) -> str:
    return fold(text).replace("ё", "е").replace("œ", "oe")


def _spellings(phrase: str) -> Iterator[list[str]]:
    for choice in product(*(part.split("/") for part in _plain(phrase).split())):
        yield _PATTERN.findall(" ".join(choice))
