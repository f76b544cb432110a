"""Splits text of any script into words, and reduces them to the terms that search compares."""

import re
from functools import lru_cache

import Stemmer

from language.unicode import normalize

# Thai, kana and Han are written without spaces. Hangul is treated alike, since its particles attach to their word.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003134f"
_RUNS = re.compile(rf"([{UNSPACED}]+)|((?:[^\W_{UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])+)")
_ASCII_WORD = re.compile("[a-z0-9]+")
_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_CYRILLIC = re.compile("[а-я]")

STOP_WORDS = frozenset(
    """
    a about after again all also am an and any are as at be because been before being both but by can could d did do
    does doing don each for from had has have having he her here him his how i if in into is it its just ll m me more
    most my myself no nor not now of on once only or other our out over own please re s she should so some such t than
    that the their them then there these they this those through to too under until up us user ve very was we were what
    when where which while who whom why will with would you your
    aber auch auf aus bei bin bitte das dass dem den der des die du ein eine einem einen einer es fur habe hat ich ihr
    im ist mein meine meinem meinen meiner mich mir mit nicht oder sich sie sind und von wie wir zu
    al como con de del el ella en esta estoy la las lo los mi mis para por que se soy su sus un una uno y yo
    ai au aux avec ce dans est et il j je l le les ma mes mon ne nous pas pour qu qui suis sur une vous
    ao com da dos e em eu meu meus minha minhas na nao o os sou um uma
    а в во да для же и из к как ли меня мне мои мой моя мы на не но о он она по с со то ты у что это я
    """.split()
)


def fold(text: str) -> str:
    """Return the form in which texts are compared: lower case, with plain widths and no Latin accents."""
    if text.isascii():
        return text.lower()
    return normalize("NFC", _ACCENTS.sub("", normalize("NFKD", text).casefold()))


def is_unspaced(word: str) -> bool:
    run = _RUNS.match(word)
    return bool(run and run[1])


def words(text: str) -> list[str]:
    """Return the folded words in order. A script without spaces gives overlapping pairs of characters."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    found = []
    for unspaced, word in _RUNS.findall(fold(text)):
        if word or len(unspaced) == 1:
            found.append(word or unspaced)
        else:
            found += [unspaced[i : i + 2] for i in range(len(unspaced) - 1)]
    return found


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    # A stemmer may not be shared between threads, and costs less to make than to lock.
    return str(Stemmer.Stemmer("russian" if _CYRILLIC.match(word) else "english", 0).stemWord(word))


def terms(text: str) -> list[str]:
    """Return the stems of the words that carry content."""
    return [stem(word) for word in words(text) if word not in STOP_WORDS]
