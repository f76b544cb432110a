"""Secrets that the words around them give away: "my router password is ...", "4821 opens the gate".

Each label that the vocabulary knows is handed to the finder for its sort of secret.
"""

import re
from collections.abc import Callable, Iterator

from language.secrets import values, vocabulary
from language.secrets.label import Label, Link, SecretCandidate
from language.secrets.matching import CJK, LETTER, FoldedText, Span, alternatives, any_of

_LOCK = re.compile(any_of(vocabulary.LOCKS))
_OTHER_CODE = re.compile(any_of(vocabulary.OTHER_CODES))
_OTHER_PIN = re.compile(any_of(vocabulary.OTHER_PINS))
_OTHER_KEY = re.compile(any_of(vocabulary.OTHER_KEYS))
_GARDEN = re.compile(any_of("list, order, garden*, sow*, plant*, catalog*, packet*, tray*, bank, mix"))
_USER = re.compile(any_of(vocabulary.USERS))
_PIN_AS_VERB = re.compile(
    r" (?:the|a|an|my|our|all|this|that(?! (?:came|i|we|they|was)\b)|it|them|every|[a-z]+ (?:to|at))\b"
)
_SPELLED = re.compile(rf"(?:{any_of(vocabulary.NUMBER_WORDS)}[ ,-]{{0,2}}){{4,12}}")
_ISSUED = re.compile(any_of("backup, recovery, one time, 2fa, mfa, wiederherstellung*, secours, recupera*, резервн*"))
_PAIR = re.compile(rf"(?<![^ :=(\"{CJK}])[\w.@+\\-]{{2,60}}( ?/ ?|:| \| )([!-~]{{3,80}})")
_ANSWER_WORD = re.compile(any_of("answer*, antwort, respuesta, réponse, resposta, ответ, 答案, 答え"))
_BEFORE_ANSWER = re.compile(
    rf"(?:[:=?)>]| -|{any_of(vocabulary.IS)}|{any_of('answer, answered, put, use, say, with, mit, ответ')})[ :\"'>-]*"
)
_WORD_LIST = re.compile(r"(?<![\w'])(?:(?:\d\d?[.) ] ?)?[^\W\d_]{3,10}(?![\w'])[ ,\n-]{0,3}){4,48}")
_LAST_WORD = re.compile(
    r" ((?:[^\W\d_]|-){4,40})(?:[.!]?$| (?=since|everywhere|for (?:my|our|the|his|her|their|every|all)))"
)
_ABSTRACT = re.compile(
    r"(?:ion|ment|ity|ness|[ae]nc[ey]|ing|er|or|ism|ship|ure|[gh]y|ire|ue|ise|ice|list|book|sheet|base|ule|line|ard)s?$|-"
)
_GIVEN = re.compile(r"(?:(?:with|using)(?: the)? |[\d@][^ ]*, |(?:мой|наш) |made (?:my|our|the) (?:\w+ )?)$")
_EXPLAINED = re.compile(
    r" (?:for [\w ]{1,30} )?is (?:just )?(?:my|our|the|his|her|their) [\w' ]{0,24}name"
    r"(?:[,:] | \(| - )([A-Z]\w+|[a-z]{4,}+(?=\.?$))"
)
_UNQUALIFIED = re.compile(r"(?:^|[.,:;] |'s |\b(?:the|der|el|le|o) )$")
_FIELD = re.compile(rf"(?:^|[,;\n_] ?|{any_of('wifi, wi fi, admin, root, db, email, router')} )$")
_SPACED_KEY = re.compile(r"(?<=[:=sy] )(?:[A-Z0-9]{4,5} ){3,12}[A-Z0-9]{4,5}\b")
_ASCII_STRING = re.compile(r"[\w!#$%&*@+-]{4,60}(?:[.:/]\w+)*", re.ASCII)
_OTHER_PASSWORD = re.compile(any_of(vocabulary.OTHER_PASSWORDS))
_NETWORK_NAME = re.compile(r"\d| (?:heißt|se llama|s'appelle|chama|называется)")
_NAMESPACED = re.compile(r"(?:^|:)[^:]{0,15}:|:[^:]{0,15}$")
_DIAL = re.compile(
    r"(?:(?:left|right|[lr]) ?\d\d?[ ,-]{0,2}){3,5}|(?:\d\d? ?(?:left|right|[lr])\b[ ,-]{0,2}){2,5}\d{0,2}"
)


def _password(label: Label) -> Iterator[Span]:
    yield from _maybe_password(label, sure=True)
    if words := label.stated_words() or label.word_before() or _unstated_word(label):
        yield words
    yield from _spelled_number(label)


def _unstated_word(label: Label) -> Span | None:
    """A plain word with no "is" before it: "user kim, password tangerine", "password is my cat's name, Tom"."""
    if label.is_subject or label.word == "passwords":
        return None
    if (explained := _EXPLAINED.match(label.text.cased, label.end)) and not values.is_ordinary(explained[1]):
        return explained.span(1)
    last = _LAST_WORD.match(label.rest)
    if not last or values.is_ordinary(last[1]):
        return None
    long_and_concrete = len(last[1]) > 8 and label.word.startswith("p") and not _ABSTRACT.search(last[1])
    if not (long_and_concrete or label.follows(_USER) or label.follows(_GIVEN)):
        return None
    return label.end + last.start(1), label.end + last.end(1)


def _maybe_password(label: Label, sure: bool = False) -> Iterator[Span]:
    for found in label.candidates():
        if found.link is Link.LOOSE:
            secret = sure and _is_offered(label, found)
        elif found.quoted:
            secret = not values.is_known_form(found.value)
        else:
            secret = (
                values.is_mixed(found.value) or values.is_word_and_number(found.value) or values.is_code(found.value, 4)
            )
        if secret or (sure and found.link is Link.STATED and _is_last_number(label, found)):
            yield found.span
    if not sure and label.rest.startswith((":", "=")) and label.follows(_FIELD) and (word := label.stated_words()):
        yield word


def _is_last_number(label: Label, found: SecretCandidate) -> bool:
    return found.value.isdigit() and label.clause_at(found.span[1])[1] == found.span[1]


def _is_offered(label: Label, found: SecretCandidate) -> bool:
    """Whether a password is put forward some way from its label: "same password everywhere, tiger99"."""
    if found.is_place:
        return values.is_unmistakable_password(found.value) or (
            values.is_notorious(found.value) and found.lead.endswith("from ")
        )
    return values.is_strong(found.value) or (not label.is_subject and values.is_word_and_number(found.value))


def _other_password(label: Label) -> Iterator[Span]:
    for string in _ASCII_STRING.finditer(label.text.cased, label.end, label.end + min(len(label.rest), 60)):
        value = string[0]
        number = values.is_code(value, 4) and not re.fullmatch(r"20\d\d", value)
        if number or values.is_strong(value) or values.is_word_and_number(value):
            yield string.span()


def _pin(label: Label) -> Iterator[Span]:
    if label.word.startswith("pin") and (_PIN_AS_VERB.match(label.rest) or label.is_near(_OTHER_PIN, 40)):
        yield from _digits(label, loose=False) if label.is_near(_LOCK, 30) else ()
        return
    yield from _digits(label, loose=label.word != "pins")


def _maybe_pin(label: Label) -> Iterator[Span]:
    return _digits(label, loose=False)


def _code(label: Label) -> Iterator[Span]:
    if label.is_near(_OTHER_CODE, 14):
        return
    if label.is_near(_LOCK, 50):
        yield from _digits(label, loose=label.is_near(_LOCK, 12))
    elif label.follows(_UNQUALIFIED) and not label.is_near(_OTHER_CODE, 50):
        for found in label.candidates():
            if found.link is Link.STATED and values.is_code(found.value, 4) and not found.value[0].isalpha():
                yield found.span
    if label.word.startswith("comb") and (
        turns := _DIAL.search(label.text.lowered, max(0, label.start - 50), label.end + len(label.rest))
    ):
        yield turns.span()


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
            free = found.is_free_number or (found.is_entered and found.span[0] < label.start)
            secret = loose and not label.is_subject and free and values.is_code(found.value, 4)
        if secret:
            listing = issued or label.word.endswith("s")
            yield found.span
    yield from _spelled_number(label)


def _spelled_number(label: Label) -> Iterator[Span]:
    if number := _SPELLED.search(label.rest):
        start = label.end + number.start()
        yield start, start + len(number[0].rstrip(" ,-"))


def _opener(label: Label) -> Iterator[Span]:
    short = label.word.endswith(("lock", "schloss")) or (label.word == "on the back" and label.is_near(_LOCK, 40))
    for found in label.candidates():
        typed = values.is_code(found.value, 3 if short else 4) and not found.value[0].isalpha()
        chosen = values.is_strong(found.value) or values.is_word_and_number(found.value)
        if found.is_entered and (
            typed or (chosen and found.lead.endswith(("with ", "type ", "enter ", "mit ", "con ")))
        ):
            yield found.span


def _door(label: Label) -> Iterator[Span]:
    for found in label.candidates():
        keyed = found.value[-1] in "#*" or found.value[0] == "*"
        ends_clause = label.clause_at(found.span[1])[1] == found.span[1]
        near = 0 < found.span[0] - label.end < 8 or label.rest.startswith(" is set to ")
        stated = found.link is Link.STATED and near and ends_clause
        direct = stated or (found.is_entered and found.lead.endswith(("enter ", "type ", "press ", "dial ")))
        clock = label.word.startswith("alarm") and re.fullmatch(r"[01]\d[0-5][05]", found.value)
        if (
            (keyed or direct)
            and not clock
            and not label.rest.startswith(" number")
            and values.is_code(found.value, 3 if label.word == "lock" else 4)
        ):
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
    if groups := _SPACED_KEY.search(label.text.cased, label.end, label.end + len(label.rest)):
        yield groups.span()


def _is_chosen_key(label: Label, found: SecretCandidate) -> bool:
    """Whether readable words are the key itself, as in `SECRET_KEY=keyboard-cat`."""
    if found.span[0] < label.end or values.is_known_form(found.value) or len(found.value) < 6:
        return False
    assigned = label.text.lowered[label.end : found.span[0]].strip(" \"'") == "="
    if assigned:
        return found.quoted or "_" not in found.value
    joined = len(found.value) >= 12 and " " not in found.value and not values.is_ordinary(found.value)
    proverb = label.word == "secret" and label.follows(_UNQUALIFIED) and found.value.isalpha()
    return joined and found.link is Link.STATED and not proverb


def _maybe_key(label: Label) -> Iterator[Span]:
    if not label.is_near(_OTHER_KEY, 16):
        for found in label.candidates():
            if found.link is not Link.LOOSE and values.is_key(found.value, 14) and not _NAMESPACED.search(found.value):
                yield found.span


def _login(label: Label) -> Iterator[Span]:
    yield from _pairs(label)
    if label.is_subject:
        return
    names_user = label.word != "login" and _USER.fullmatch(label.word)
    for index, found in enumerate(label.candidates()):
        if found.is_place or (names_user and index == 0) or not values.is_strong(found.value):
            continue
        # One name after "my login is" may be only the user name, unless it has a password's symbols.
        if index or found.link is Link.LOOSE or re.search(r"[!#$%&*]", found.value):
            yield found.span


def _network(label: Label) -> Iterator[Span]:
    yield from _pairs(label)
    if label.is_subject or _NETWORK_NAME.match(label.rest):
        return
    for found in label.candidates():
        weak = values.is_word_and_number(found.value) or values.is_code(found.value, 8)
        if not found.is_place and (values.is_strong(found.value) or (weak and found.is_entered)):
            yield found.span
    if label.rest.startswith((":", " =")) and (words := label.stated_words(fewest=3)):
        yield words


def _pairs(label: Label) -> Iterator[Span]:
    """The second half of "name / password"."""
    for pair in _PAIR.finditer(label.rest):
        start = label.end + pair.start(2)
        value = label.text.cased[start : label.end + pair.end(2)].rstrip(".,;)\"'")
        repeated = pair[0].startswith(value + pair[1])
        spaced = pair[1] == " / " and not label.is_subject
        if (repeated or _is_second_of_pair(value, spaced)) and not values.is_known_form(pair[0]):
            yield start, start + len(value)


def _is_second_of_pair(value: str, spaced: bool) -> bool:
    if value in vocabulary.DEFAULT_PASSWORDS - {"password"} or values.is_mixed(value):
        return True
    if values.is_known_form(value):
        return False
    return spaced and (
        values.is_code(value, 4) or (len(value) > 5 and value[0].islower() and not values.is_ordinary(value))
    )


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
    if label.word == "seed" and label.is_near(_GARDEN, 30):
        return
    fewest = 6 if " " in label.word or not label.word.isascii() else 11
    for run in _WORD_LIST.finditer(label.text.lowered, label.end, label.end + 400):
        if run.start() > label.end + 60:
            break
        words = list(re.finditer(r"[^\W\d_]+", run[0]))
        while words and words[0][0] in values.ORDINARY and len(words) % 6:
            del words[0]
        # Wallets draw on everyday words too, so in a list of a wallet's length only the small ones tell of a sentence.
        telling = values.SMALL if len(words) in (12, 18, 24) else values.ORDINARY
        if len(words) >= fewest and sum(word[0] in telling for word in words) <= len(words) // 5:
            yield run.start() + words[0].start(), run.start() + words[-1].end()
            return
    if fewest == 6 and (stated := label.stated_words(fewest=3)):
        yield stated


_FINDERS: dict[str, tuple[str, Callable[[Label], Iterator[Span]]]] = {
    "question": (vocabulary.QUESTIONS, _question),
    "phrase": (vocabulary.PHRASES, _phrase),
    "password": (vocabulary.PASSWORDS, _password),
    "key": (vocabulary.KEYS, _key),
    "pin": (vocabulary.PINS, _pin),
    "maybe_pin": (vocabulary.MAYBE_PINS, _maybe_pin),
    "opener": (vocabulary.OPENERS, _opener),
    "network": (vocabulary.NETWORKS, _network),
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


def find(text: FoldedText) -> Iterator[Span]:
    matches = list(_SPACED_LABEL.finditer(text.lowered))
    if not text.lowered.isascii():
        matches = sorted([*matches, *_UNSPACED_LABEL.finditer(text.lowered)], key=re.Match.start)
    for match in _OTHER_PASSWORD.finditer(text.lowered):
        yield from _other_password(Label(text, *match.span(), len(text.lowered)))
    last: Span = (0, 0)
    for index, match in enumerate(matches):
        if last[0] <= match.start() < last[1]:
            continue
        limit = matches[index + _LOOK_PAST].start() if index + _LOOK_PAST < len(matches) else len(text.lowered)
        _, finder = _FINDERS[str(match.lastgroup)]
        for span in finder(Label(text, match.start(), match.end(), limit)):
            last = max(last, span, key=lambda other: other[1])
            yield span
