"""Judges a single string: could it be a password, a code or a key?"""

import re
from itertools import pairwise

from language.secrets import ordinary
from language.secrets.matching import any_of, lower
from language.words import STOP_WORDS

SMALL = STOP_WORDS | frozenset(lower(ordinary.SMALL_WORDS).split())
ORDINARY = SMALL | frozenset(lower(f"{ordinary.DESCRIPTIONS} {ordinary.STORES}").split())
_NOUNS = tuple(ordinary.NOUNS.split())

_PLACEHOLDER = re.compile(
    r"""\$\{?[A-Z_][A-Z_]+\d?\}?|\$[({].*|\$[a-z_]+|%\(?\w+[%)]s?|[<{\[].*[>}\]]?|.*(?:\.\.\.|…|\*{3}|•{3}).*
      | (?i:[x*_.\#-]+|(?:\w+[_-])?your[_-].*|.*[_-]here|redacted|(?:os\.|process\.|env[.(]|self\.|settings\.).*)
      | [A-Z]+\d?(?:_[A-Z]+\d?)+ | [A-Za-z_.]+[(\[](?:["'].*|\w*[)\]]?)
    """,
    re.VERBOSE,
)
_NOT_A_SECRET = re.compile(
    rf"""\w+://.* | www\..* | [\w.+-]+@[\w-]+(?:\.[a-z]{{2,}})+ | [~.]{{0,2}}/.* | [a-z]:\\.* | \.[a-z.]+ | arn:.*
      | (?:ctrl|cmd|alt|shift|super)\+.* | \w+!\$?[a-z]\$?\d+:[a-z$\d]+ | sheet\d!.*
      | [\w./-]+\.(?:{"|".join(ordinary.ENDINGS.split())})(?:[:/].*)? | [a-z_-]+(?:/[a-z_-]+\d?){{2,}}
      | (?:[a-z_-]+(?:[=<>~]=|@|-))?[v^~]?\d+(?:\.[\dx]+)+(?:[:/-]\w+)?
      | \d{{4}}-\d\d-\d\d(?:t.*)? | \d\d?/\d\d?(?:/\d+)? | \d\d?:\d\d(?:[ap]m)? | [$€£¥][\d.,]+k?(?:/\w+)? | [\d.,]+%
      | \d+\+?(?:-\d+)?-?(?:{"|".join(lower(ordinary.SUFFIXES).split())})
      | (?:{"|".join(ordinary.TECHNOLOGY.split())})(?:[-_.]?v?\d{{1,5}}[a-z]{{0,2}}){{0,3}}
        (?:[-/+][a-z]{{2,9}}\d{{0,3}}){{0,2}}
    """,
    re.VERBOSE,
)
_TICKET = re.compile(r"[A-Z]{2,6}-\d{1,6}|#\d+")
_SYMBOL = re.compile(r"[!@#$%^&*+=?~]")
_LETTERS = re.compile(r"[^\W\d_]{3}")
_WORD_AND_NUMBER = re.compile(r"[^\W\d_]{4,}(\d{1,6})")
_DIGIT = re.compile(r"\d")
_CODE = re.compile(r"[#*]?[a-z]{0,2}\d[\d#*a-zа-я]{0,11}(?:[ -]\d{1,6}[#*]?){0,11}")
_GROUPED = re.compile(r"[A-Za-z0-9]{4,8}(?:-[A-Za-z0-9]{3,8})+")
_KEY = re.compile(r"[\w+/=.~:!@#$%^&*|-]{8,}", re.ASCII)
_NAME = re.compile(
    r"(?:(?:[a-z]{1,14}(?:[A-Z][a-z]{1,13}){0,3}|[A-Z]{1,14}|[A-Z][a-z]{1,13}|[a-z]?\d{1,4}[a-z]?)(?:[_.:/=-]+|$))+"
)
_CAMEL_CASE = re.compile(r"[a-z]*+(?:[A-Z][a-z]++){1,4}")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{32,}={0,2}")
_PUBLIC = re.compile(r"AAAA[BCE]|pk_|sha\d|Qm|[13][1-9A-HJ-NP-Za-km-z]{25,34}$|0x|/|[a-z]{2,6}_")
_PASSWORD = re.compile(r"[A-Za-z0-9!@#$%&*_-]{12,32}")
_DESCRIPTION = re.compile(rf"(?:\w+-)?\w{{3,}}(?:{'|'.join(lower(ordinary.DESCRIBING_ENDINGS).split())})|\w\w[^e]ed")
_DISGUISED = re.compile(r"[A-Z0134][a-z]*+(?:[01345@$]{1,2}[a-z]++)+[3]?\d{0,4}")
_UNDISGUISE = str.maketrans("013457@$", "oieastas")
_NOTORIOUS = re.compile(
    r"(?:let-?me-?in|trustno1|iloveyou|change-?me|opensesame|hunter2|correct-?horse-?battery-?staple|1q2w3e\w*|1qaz2wsx"
    r"|asdfgh\w*|zxcvbnm|qwertyuiop|abcd?1234?)\d{0,4}!?|(?:qwerty|azerty|passwor[dt]|welcome|admin|secret)\d{1,5}!?"
)
_SMALL_CJK = re.compile(any_of(ordinary.UNSPACED))


def is_placeholder(value: str) -> bool:
    """A variable or a blank that stands where a secret would."""
    return bool(_PLACEHOLDER.fullmatch(value))


def is_known_form(value: str) -> bool:
    """An address, path, version, date, quantity or the name of a technology."""
    return is_placeholder(value) or bool(_NOT_A_SECRET.fullmatch(lower(value)))


def is_name(value: str) -> bool:
    """Words joined as a programmer joins them, such as `billing-api-2`."""
    return len(value) < 80 and bool(_NAME.fullmatch(value) or _CAMEL_CASE.fullmatch(value))


def is_ordinary(word: str) -> bool:
    """Whether the word describes a secret ("expired", "weak") or holds a sentence together."""
    describes = _DESCRIPTION.fullmatch(lower(word)) or word.endswith(("é", "ée"))
    if _SMALL_CJK.search(word) or (describes and not word.istitle() and not word.endswith(_NOUNS)):
        return True
    word = lower(word)
    parts = re.split("['/-]", word)
    return word in ORDINARY or (len(parts) == 2 and any(part in ORDINARY for part in parts))


def is_mixed(value: str) -> bool:
    """Letters with digits or symbols, as in `hunter2`."""
    return (
        len(value) >= 5
        and bool(_DIGIT.search(value) or _SYMBOL.search(value.rstrip("!?+*")))
        and any(map(str.isalpha, value))
        and not is_known_form(value)
    )


def is_strong(value: str) -> bool:
    """Mixed enough to be a password even some way from the word "password"."""
    if len(value) < 7 or not is_mixed(value) or _TICKET.fullmatch(value) or "=" in value.rstrip("="):
        return False
    both_cases = value != value.lower() and value != value.upper()
    digits = len(_DIGIT.findall(value))
    if _SYMBOL.search(value):
        return both_cases or digits > 0
    return both_cases and (digits > 1 or _changes(value) > 3 or value.count("-") > 1)


def is_word_and_number(value: str) -> bool:
    """Such as `tiger99`. With four digits, even a product's name is more likely a password: `office2030`."""
    match = _WORD_AND_NUMBER.fullmatch(value)
    return match is not None and (len(match[1]) >= 4 or match[1] == "123" or is_mixed(value))


def is_disguised(value: str) -> bool:
    """Holds a word with digits or symbols for its letters, such as `Gl4cier`."""
    parts = re.split("[-_!#%&*?]|(?<=[a-z])(?=[A-Z])", value)
    return any(len(part) > 4 and _DISGUISED.fullmatch(part) for part in parts)


def is_notorious(value: str) -> bool:
    """A well-known password that means nothing else, such as `letmein` or `P@ssw0rd`."""
    stem = value.lower().rstrip("0123456789!")
    return bool(_NOTORIOUS.fullmatch(value.lower())) or (
        not stem.isalpha() and stem.translate(_UNDISGUISE) == "password"
    )


def is_code(value: str, digits: int) -> bool:
    """What is typed on a keypad, with at least so many digits."""
    enough = len(_DIGIT.findall(value)) + min(1, sum(map(str.isupper, value))) >= digits
    return enough and bool(_CODE.fullmatch(value.lower())) and not is_known_form(value)


def is_grouped(value: str) -> bool:
    """Short groups, as in a backup code or a licence key."""
    return bool(_GROUPED.fullmatch(value)) and not _TICKET.fullmatch(value) and not is_known_form(value)


def is_key(value: str, length: int) -> bool:
    """Made by a machine, and at least so long."""
    if len(value) < length or not _KEY.fullmatch(value) or is_known_form(value) or value.startswith(("pk_", "AAAA")):
        return False
    if value.isalpha() and value[1:].islower():
        return len(value) > 24
    return not is_name(value) or (value.isupper() and value.count("-") > 2)


def is_unmistakable_key(value: str) -> bool:
    """Random in both cases and digits. Hashes and UUIDs have one case."""
    return (
        bool(_BASE64.fullmatch(value) and _DIGIT.search(value))
        and not _PUBLIC.match(value)
        and 0.25 < sum(map(str.isupper, value)) / len(value) < 0.75
        and any(map(str.islower, value))
        and _changes(value) > 0.45 * len(value)
    )


def is_unmistakable_password(value: str) -> bool:
    return (
        bool(_PASSWORD.fullmatch(value) and _LETTERS.search(value) and _DIGIT.search(value))
        and bool(re.search(r"[A-Za-z0-9][!$%*]+[A-Za-z0-9]|\d[!$%*#]", value))
        and value not in (value.lower(), value.upper())
    )


def _changes(value: str) -> int:
    """How often neighbouring characters differ in class: capital, small letter or neither."""
    return sum(a != b for a, b in pairwise(char.isupper() - char.islower() for char in value))
