"""Passwords and codes with no label beside them: "Spotify: Tr4mpoline!", "you need 6042 for the front gate".

The more a string looks like a password, the less the sentence has to say about getting in.
"""

import re
from collections.abc import Iterator

from language.secrets import values, vocabulary
from language.secrets.matching import CJK, FoldedText, Span, any_of

_STRING = re.compile(r"(?<![\w!-~])[\"'(]?([A-Za-z0-9@$][\w!#$%&*@^+?-]{2,38}[\w!#$%*])(?![\w/=(-]|[.,:]\w)", re.ASCII)
_SENTENCE_END = re.compile(r"[.!?] |[。\n]")
_CLAUSE_END = re.compile(r"[,;] | and ")
_PURPOSE = re.compile(r" (?:to|for|of) (?:the|my|our)(?: \w+){1,2}(?= (?:is|takes|needs|uses) $)")
_GUARDED = re.compile(any_of(vocabulary.GUARDED))
_GETTING_IN = re.compile(f"(?!login|logon){any_of(vocabulary.GETTING_IN)}")
_KEYPAD = re.compile(any_of(vocabulary.KEYPADS))
_DEMANDED = re.compile(
    r"(?:printer|copier|phone|tablet|ipad|laptop|tv|till|lift|elevator|alarm) (?:needs|wants|takes) $"
)
_NAMED = re.compile(any_of(f"{vocabulary.IDENTIFIERS}, {vocabulary.HANDLES}"))
_COUNTED = re.compile(any_of(f"{vocabulary.AMOUNTS}, {vocabulary.OTHER_CODES}"))
_ADVICE = re.compile(any_of(vocabulary.ADVICE))
_PUT_FORWARD = re.compile(
    rf"(?:^|[:=,.\n/>→{CJK}-]|'s|{any_of(f'{vocabulary.IS}, {vocabulary.ENTERING}, {vocabulary.TAKES}')}) ?$"
)
_STANDS_FREE = re.compile(
    rf"$|[.,;!)\"'。]|です|で| -| {any_of(f'{vocabulary.FOR}, {vocabulary.CLAUSES}, {vocabulary.WORKS}')}"
)
_SYMBOL_INSIDE = re.compile(r"[!$%&*@^?#].|\d[$%*#]")
_NAME_ONLY = re.compile(r"[#_&]|^[\w-]+@[a-z]+\d*$|^[A-Z]{3}")
_NUMBERED_WORD = re.compile(r"(?:[A-Za-z][a-z]{2,}[_-]?){1,3}\d{2,6}[!#$*]?")
_KEYED = re.compile(r"(?!20[0-3]\d$)\d{4,8}[#*]?|\d\d?(?:-\d\d?){2,5}")


def find(text: FoldedText) -> Iterator[Span]:
    for string in _STRING.finditer(text.cased):
        value = string[1]
        if value.isalpha() and not values.is_notorious(value):
            continue
        if _PUT_FORWARD.search(text.before(string.start(), 14)):
            before = _SENTENCE_END.split(text.before(string.start(), 70))[-1]
            after = _SENTENCE_END.split(text.lowered[string.end() : string.end() + 70])[0]
            if _is_secret(value, before, after) and not _is_named(before):
                yield string.span(1)


def _is_secret(value: str, before: str, after: str) -> bool:
    sentence = f"{before} {after}"
    if values.is_notorious(value):
        return not _ADVICE.search(sentence)
    if _KEYED.fullmatch(value):
        keyed = _KEYPAD.search(sentence) or _DEMANDED.search(before)
        return bool(keyed and _STANDS_FREE.match(after) and not _COUNTED.search(sentence))
    if not values.is_mixed(value) or values.is_known_form(value.rstrip("!")):
        return False
    marks = _marks(value)
    if marks > 1 or (marks and (before.endswith(" / ") or _GUARDED.search(sentence))):
        return True
    chosen = marks or (len(value) > 6 and _NUMBERED_WORD.fullmatch(value))
    return bool(chosen and _STANDS_FREE.match(after) and _GETTING_IN.search(sentence))


def _is_named(before: str) -> bool:
    """Whether the clause calls the value something else, such as a handle. "The door to the bike room" does not."""
    return bool(_NAMED.search(_PURPOSE.sub("", _CLAUSE_END.split(before)[-1])))


def _marks(value: str) -> int:
    """How many things about the string belong to passwords more than to names."""
    if value.islower() or value.isupper() or len(value) < 7:
        return 0
    disguised = values.is_disguised(value)
    symbol = bool(_SYMBOL_INSIDE.search(value) and re.search(r"\d", value))
    return (
        disguised
        + (symbol and not value[:3].isupper())
        + (symbol and not _NAME_ONLY.search(value) and len(value) > 8)
        + (bool(re.search(r"[A-Za-z]{4}\d+!", value)) or (disguised and not value[-1].isalpha()))
    )
