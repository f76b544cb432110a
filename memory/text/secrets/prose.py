"""Secrets that the words around them give away: "my router password is ...", "4821 opens the gate".

Each label that the vocabulary knows is handed to the finder for its sort of secret.
"""

import re
from collections.abc import Callable, Iterator

from memory.text.secrets import values, vocabulary
from memory.text.secrets.label import Candidate, Label, Link
from memory.text.secrets.matching import CJK, LETTER, Span, Text, alternatives, any_of

_LOCK = re.compile(any_of(vocabulary.LOCKS))
_OTHER_CODE = re.compile(any_of(vocabulary.OTHER_CODES))
_OTHER_KEY = re.compile(any_of(vocabulary.OTHER_KEYS))
_NETWORK = re.compile(any_of(vocabulary.NETWORKS))
_USER = re.compile(any_of(vocabulary.USERS))
_PIN_AS_VERB = re.compile(r" (?:the|a|an|my|our|all|this|that|it|them|every|[a-z]+ (?:to|at))\b")
_SPELLED = re.compile(rf"(?:{any_of(vocabulary.NUMBER_WORDS)}[ ,-]{{0,2}}){{4,12}}")
_ISSUED = re.compile(any_of("backup, recovery, one time, 2fa, mfa, wiederherstellung*, secours, recupera*, резервн*"))
_PAIR = re.compile(rf"(?<![^ :=(\"{CJK}])[\w.@+\\-]{{2,60}}( ?/ ?|:| \| )([!-~]{{3,80}})")
_AFTER_USER = re.compile(r"[ :=]+([!-~]{3,60})")
_ANSWER_WORD = re.compile(any_of("answer*, antwort, respuesta, réponse, resposta, ответ, 答案, 答え"))
_BEFORE_ANSWER = re.compile(
    rf"(?:[:=?)>]| -|{any_of(vocabulary.IS)}|{any_of('answer, answered, put, use, say, with, mit, ответ')})[ :\"'>-]*"
)
_WORD_LIST = re.compile(r"(?<![\w'])(?:(?:\d\d?[.)] ?)?[^\W\d_]{3,10}(?![\w'])[ ,\n-]{0,3}){4,48}")
_LAST_WORD = re.compile(r" ([^ ]{4,40}?)[.!]?$")


def _password(label: Label) -> Iterator[Span]:
    yield from _maybe_password(label, sure=True)
    if words := label.stated_words():
        yield words
    elif label.follows(_USER) and (last := _LAST_WORD.match(label.rest)) and not values.is_ordinary(last[1]):
        if not label.is_subject and not values.is_known_form(last[1]):
            yield label.end + last.start(1), label.end + last.end(1)
    yield from _spelled_number(label)


def _maybe_password(label: Label, sure: bool = False) -> Iterator[Span]:
    for found in label.candidates():
        if found.link is Link.LOOSE:
            secret = sure and (values.is_strong(found.value) or _is_offered(label, found))
        elif found.quoted:
            secret = not values.is_known_form(found.value) and (sure or values.is_mixed(found.value))
        else:
            secret = values.is_mixed(found.value) or values.is_code(found.value, 4)
        if secret:
            yield found.span


def _is_offered(label: Label, found: Candidate) -> bool:
    """Whether a weak password is put forward some way from its label: "same password everywhere, tiger99"."""
    return not label.is_subject and not found.is_place and values.is_word_and_number(found.value)


def _pin(label: Label) -> Iterator[Span]:
    if label.word.startswith("pin") and (_PIN_AS_VERB.match(label.rest) or label.is_near(_OTHER_CODE, 40)):
        yield from _digits(label, loose=False) if label.is_near(_LOCK, 30) else ()
        return
    yield from _digits(label, loose=True)


def _code(label: Label) -> Iterator[Span]:
    if label.is_near(_OTHER_CODE, 14):
        return
    if label.is_near(_LOCK, 50):
        yield from _digits(label, loose=label.is_near(_LOCK, 12))
    elif label.word.startswith("comb"):
        yield from _digits(label, loose=False)


def _digits(label: Label, loose: bool) -> Iterator[Span]:
    issued = label.is_near(_ISSUED, 30)
    listing = False
    for found in label.candidates():
        linked = listing or found.link is not Link.LOOSE
        if linked:
            fewest = 3 if found.link is Link.STATED or label.word != "pin" else 4
            secret = (
                values.is_code(found.value, fewest)
                or (values.is_mixed(found.value) and (issued or not values.is_name(found.value)))
                or (issued and values.is_grouped(found.value) and not values.is_ordinary(found.value))
            )
        else:
            secret = loose and not label.is_subject and found.is_free_number and values.is_code(found.value, 4)
        if secret:
            listing = issued
            yield found.span
    yield from _spelled_number(label)


def _spelled_number(label: Label) -> Iterator[Span]:
    if number := _SPELLED.search(label.rest):
        start = label.end + number.start()
        yield start, start + len(number[0].rstrip(" ,-"))


def _opener(label: Label) -> Iterator[Span]:
    fewest = 3 if label.word == "on the back" and label.is_near(_LOCK, 40) else 4
    for found in label.candidates():
        if found.is_free_number and values.is_code(found.value, fewest):
            yield found.span
        elif label.word.startswith(("unlock", "entsperr", "desbloque")) and values.is_strong(found.value):
            yield found.span


def _door(label: Label) -> Iterator[Span]:
    for found in label.candidates():
        keyed = found.value[-1] in "#*" or found.value[0] == "*"
        direct = found.link is Link.STATED and 0 < found.span[0] - label.end < 8
        clock = label.word.startswith("alarm") and re.fullmatch(r"[01]\d[0-5][05]", found.value)
        if (keyed or direct) and not clock and values.is_code(found.value, 4):
            yield found.span


def _key(label: Label) -> Iterator[Span]:
    if label.is_near(_OTHER_KEY, 10):
        return
    for found in label.candidates():
        if found.link is Link.LOOSE:
            secret = values.is_key(found.value, 20) and not found.is_place and not label.is_subject
        else:
            secret = values.is_key(found.value, 8) or values.is_strong(found.value) or _is_chosen_key(label, found)
        if secret:
            yield found.span


def _is_chosen_key(label: Label, found: Candidate) -> bool:
    """Whether readable words are the key itself, as in `SECRET_KEY=keyboard-cat`."""
    if found.span[0] < label.end or values.is_known_form(found.value) or len(found.value) < 6:
        return False
    assigned = label.text.lowered[label.end : found.span[0]].strip(" \"'") == "="
    joined = not found.value.isalpha() and " " not in found.value and len(found.value) >= 12
    return (assigned and (found.quoted or "_" not in found.value)) or (joined and found.link is Link.STATED)


def _maybe_key(label: Label) -> Iterator[Span]:
    if not label.is_near(_OTHER_KEY, 16):
        for found in label.candidates():
            if found.link is not Link.LOOSE and values.is_key(found.value, 14) and ":" not in found.value:
                yield found.span


def _login(label: Label) -> Iterator[Span]:
    network = _NETWORK.fullmatch(label.word)
    names_user = _USER.fullmatch(label.word) and label.word != "login"
    user = _AFTER_USER.match(label.rest) if names_user else None
    for pair in _PAIR.finditer(label.rest):
        start = label.end + pair.start(2)
        value = label.text.cased[start : label.end + pair.end(2)].rstrip(".,;)\"'")
        if _is_second_of_pair(value, spaced=pair[1] == " / " and not label.is_subject) and not values.is_known_form(
            pair[0]
        ):
            yield start, start + len(value)
    for index, found in enumerate(label.candidates()):
        if names_user and index == 0 and (not user or found.link is not Link.LOOSE):
            continue
        if values.is_strong(found.value) and not found.is_place and not label.is_subject:
            # One name after "my login is" may be only the user name, unless it has a password's symbols.
            if network or index or found.link is Link.LOOSE or re.search(r"[!#$%&*]", found.value):
                yield found.span
        elif network and found.link is Link.STATED and found.span[0] - label.end < 5:
            if values.is_word_and_number(found.value) or values.is_code(found.value, 8):
                yield found.span
    if network and label.rest.startswith((":", " =")) and (words := label.stated_words(fewest=3)):
        yield words


def _is_second_of_pair(value: str, spaced: bool) -> bool:
    if value in vocabulary.DEFAULT_PASSWORDS - {"password"} or values.is_mixed(value):
        return True
    if values.is_known_form(value):
        return False
    return spaced and (values.is_code(value, 4) or (len(value) > 5 and value[0].islower() and not values.is_ordinary(value)))


def _question(label: Label) -> Iterator[Span]:
    """The answer is the last thing stated, since the question itself comes first."""
    if label.word.startswith("maiden") and not label.is_near(re.compile("mother|mum|mom|security|bank"), 40):
        return
    rest = label.rest
    for lead in reversed(list(_BEFORE_ANSWER.finditer(rest))):
        answer = label.clause_at(label.end + lead.end())
        words = label.text.cased[slice(*answer)].split()
        if not words:
            continue
        named = any(word[0].isupper() for word in words[1:]) and words[0].lower() in ("the", "la", "el", "le", "o")
        asked = label.text.lowered[answer[1] : answer[1] + 1] == "?"
        if len(words) <= 4 and not asked and (named or not values.is_ordinary(words[0])):
            yield answer
            return
    if _ANSWER_WORD.search(label.text.before(label.start, 30) + label.word):
        yield from (found.span for found in label.candidates() if found.quoted and found.link is not Link.LOOSE)


def _phrase(label: Label) -> Iterator[Span]:
    fewest = 6 if " " in label.word or not label.word.isascii() else 11
    for run in _WORD_LIST.finditer(label.text.lowered, label.end, label.end + 400):
        if run.start() > label.end + 60:
            break
        words = list(re.finditer(r"[^\W\d_]+", run[0]))
        while words and words[0][0] in values.ORDINARY and len(words) % 6:
            del words[0]
        if len(words) >= fewest and sum(word[0] in values.ORDINARY for word in words) <= len(words) // 5:
            yield run.start() + words[0].start(), run.start() + words[-1].end()
            return
    if fewest == 6 and (stated := label.stated_words(fewest=4)):
        yield stated


_FINDERS: dict[str, tuple[str, Callable[[Label], Iterator[Span]]]] = {
    "question": (vocabulary.QUESTIONS, _question),
    "phrase": (vocabulary.PHRASES, _phrase),
    "password": (vocabulary.PASSWORDS, _password),
    "key": (vocabulary.KEYS, _key),
    "pin": (vocabulary.PINS, _pin),
    "opener": (vocabulary.OPENERS, _opener),
    "login": (vocabulary.LOGINS, _login),
    "maybe_password": (vocabulary.MAYBE_PASSWORDS, _maybe_password),
    "maybe_key": (vocabulary.MAYBE_KEYS, _maybe_key),
    "code": (vocabulary.CODES, _code),
    "door": (vocabulary.DOORS, _door),
}
_SPACED, _UNSPACED = (
    "|".join(f"(?P<{name}>{alternatives(labels)[script]})" for name, (labels, _) in _FINDERS.items())
    for script in (0, 1)
)
_SPACED_LABEL = re.compile(f"(?<![{LETTER}])(?=[{LETTER}12])(?:{_SPACED})(?![{LETTER}])2?")
_UNSPACED_LABEL = re.compile(f"(?=[{CJK}a])(?:{_UNSPACED})")
# A label reads no further than this many labels ahead, so text that is nothing but labels stays cheap.
_LOOK_PAST = 4


def find(text: Text) -> Iterator[Span]:
    matches = list(_SPACED_LABEL.finditer(text.lowered))
    if not text.lowered.isascii():
        matches = sorted([*matches, *_UNSPACED_LABEL.finditer(text.lowered)], key=re.Match.start)
    last: Span = (0, 0)
    for index, match in enumerate(matches):
        if last[0] <= match.start() < last[1]:
            continue
        limit = matches[index + _LOOK_PAST].start() if index + _LOOK_PAST < len(matches) else len(text.lowered)
        _, finder = _FINDERS[str(match.lastgroup)]
        for span in finder(Label(text, match.start(), match.end(), limit)):
            last = max(last, span, key=lambda other: other[1])
            yield span
