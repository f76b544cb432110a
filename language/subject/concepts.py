"""Turns a note into a flat run of concepts and grammatical marks, in whichever language it is written."""

import re
from dataclasses import dataclass
from functools import cache

from language.subject.lexicon import Concepts, kinds, lexicon, role
from language.subject.tokens import stem, tokens

UNSPACED_LANGUAGES = ("zh", "ja")
_LATIN_LANGUAGES = ("en", "es", "fr", "de", "pt")
_SCRIPTS = {"ja": re.compile("[\u3040-\u30ff]"), "zh": re.compile("[\u3400-\u9fff]"), "ru": re.compile("[а-я]")}
_SIGNS = ("+", "-")
_TRADES = ("ologist", "ographer", "therapist", "ician", "iatrist")
_PUNCTUATION = dict.fromkeys(",;.!。、", "@but") | dict.fromkeys(":=-–—", "@colon") | {"/": "@and", "?": "maybe"}


@dataclass(slots=True, eq=False)
class Term:
    key: str
    kind: str = ""  # a section of the word lists, "name", "number", "label" (the 17 of "note 17"), or none
    spelling: str = ""  # of a capitalised word, whose ending a stem must not blur
    link: str = ""  # the preposition or copula that leads its phrase
    determiner: str = ""
    attached: bool = False  # it directly follows another term, as in a compound
    topic: bool = False  # it is part of what its clause is about

    @property
    def is_mark(self) -> bool:
        return self.key[0] == "@"


def concepts(text: str) -> tuple[str, list[Term]]:
    """The note's language, and its terms and marks in order."""
    raw = tokens(text)
    words = tuple(token.lower() for token in raw)
    language = _language(text, words)
    stems = tuple(stem(word, language) for word in words)
    known = lexicon(language)
    found = [Term("@order")] if language == "en" and words and words[0] in role("imperative") else []
    at, in_unknown_run = 0, False
    while at < len(words):
        word = words[at]
        length, meaning = known.match(words, stems, at)
        opening = at == 0 or words[at - 1] in (".", "!")
        if _is_sign(words, at):
            meaning = (word,)
        elif word in _PUNCTUATION:
            meaning = (_PUNCTUATION[word],)
        elif meaning is not None and language == "en" and length == 1 and not opening and _is_name(raw, at, meaning):
            meaning = None
        if meaning is not None:
            found += map(_known, meaning)
        elif in_unknown_run and not word.isascii():
            found[-1].key += word
        else:
            if language == "en" and word.endswith("ed") and word[-3:] != "eed" and found and found[-1].key == "@self":
                found.append(Term("@past"))
            found.append(_unknown(raw[at], stems[at], language, opening))
        in_unknown_run = meaning is None and language in UNSPACED_LANGUAGES and not word.isascii()
        at += length
    return language, found


@cache
def _languages_by_word() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for language in _LATIN_LANGUAGES:
        for word in {word for phrase in lexicon(language).exact for word in phrase}:
            found.setdefault(word, []).append(language)
    return found


def _language(text: str, words: tuple[str, ...]) -> str:
    if not text.isascii():
        for language, script in _SCRIPTS.items():
            if script.search(text):
                return language
    index = _languages_by_word()
    votes = [language for word in words for language in index.get(word, ())]
    return max(_LATIN_LANGUAGES, key=votes.count)  # a tie goes to English


def _is_sign(words: tuple[str, ...], at: int) -> bool:
    return words[at] in _SIGNS and at + 1 < len(words) and words[at + 1][0].isdigit()


def _is_name(raw: list[str], at: int, meaning: Concepts) -> bool:
    """Whether a capital turns a small word into a name, as in "plan A", "I write Go" or "ask Will"."""
    token = raw[at]
    if not token.istitle() or token in ("I", "User", "My") or raw[at - 1] in _PUNCTUATION:
        return False
    return not meaning or meaning[0][0] == "@" or kinds().get(meaning[0], "") in ("modal", "verb", "")


def _known(concept: str) -> Term:
    kind = "number" if concept[0].isdigit() or concept in _SIGNS else kinds().get(concept, "")
    return Term(concept, "name" if kind == "city" else kind)


def _unknown(token: str, root: str, language: str, opening: bool) -> Term:
    if token[0].isdigit():
        return Term(token, "number")
    if language in UNSPACED_LANGUAGES:
        return Term(root, "name")  # with no capitals to go by, any unknown word may be one
    if not token.isalpha():
        return Term(token.lower(), "name")
    if token.endswith(_TRADES):
        return Term(token.lower(), "job")
    capital = token[0].isupper()
    spelling = token.lower() if capital and language != "ru" else ""  # Russian names decline
    return Term(root, "name" if capital and not opening else "", spelling)
