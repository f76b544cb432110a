"""Hashes a text's terms, so that a digest holds no text and loading one needs no stemming."""

import re
import zlib

from language import words

ROOT_LETTERS = 5

_HAN = re.compile("[\u3400-\u9fff]")  # one such character is often a whole word
_CAMEL_CASE = re.compile(r"\b[A-Za-z][a-z]+(?:[A-Z][a-z]+)+\b")
_HUMP = re.compile("(?=[A-Z])")

# The stemmer misses these forms of one word. Forms with a second meaning ("left", "rose") are left out.
_FORMS = """
    become became, begin began begun, bite bitten, blow blew blown, break broke broken, bring brought, build built,
    buy bought, catch caught, choose chose chosen, come came, deal dealt, dig dug, draw drew drawn, drink drank drunk,
    drive drove driven, eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown,
    forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go goes went gone, grow grew grown,
    hang hung, hear heard, hide hid hidden, hold held, keep kept, know knew known, learn learnt, lend lent, lose lost,
    make made, mean meant, meet met, pay paid, ride rode ridden, run ran, say said, see saw seen, sell sold, send sent,
    shoot shot, show shown, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood,
    steal stole stolen, swim swam, take took taken, teach taught, tell told, think thought, throw threw thrown,
    understand understood, wake woke, wear wore worn, win won, write wrote written,
    child children kid kids, person people, man men, woman women, foot feet, tooth teeth, mouse mice, knife knives,
    mother mom mum, father dad, photo pic pics picture pictures, favorite favourite fave fav, color colour colours
    """
_PLAIN = {form: group.split()[0] for group in _FORMS.split(",") for form in group.split()}


def stems(text: str) -> set[str]:
    parts = " ".join(_HUMP.sub(" ", name) for name in _CAMEL_CASE.findall(text))
    found = (word for word in words.words(f"{text} {parts}") if word not in words.STOP_WORDS)
    return {*(words.stem(_PLAIN.get(word, word)) for word in found), *_HAN.findall(text)}


def root(stem: str) -> str:
    """Return the start of a long word. In most European languages, it matches forms that the stemmer misses."""
    return f"{stem[:ROOT_LETTERS]}*" if len(stem) >= ROOT_LETTERS and stem.isalpha() else stem


def hashed(term: str) -> int:
    return zlib.crc32(term.encode())


def hashed_terms(text: str) -> list[int]:
    return sorted({hashed(term) for stem in stems(text) for term in (stem, root(stem))})
