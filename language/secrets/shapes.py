"""Secrets that their own shape gives away: vendors' keys, credentials in URLs and commands, cards, seed phrases."""

import re
from collections.abc import Iterator

from language.secrets import values, vocabulary
from language.secrets.matching import FoldedText, Span, any_of

_LONG_RUN = re.compile(r"(?<![!-~])[!-~]{12,}")
_VENDOR_KEY = re.compile(
    r"""(?<![\w-])(?:
        (?: sk-|[sr]k_|gh[pousr]_|github_pat_|gl(?:pat|rt|dt|ptt|sa|c)[-_]|xox[a-z]-|xapp-|hf_|npm_|pypi-|whsec_|gsk_
          | xai-|pplx-|r8_|do[opr]_v1_|shp(?:at|ss|ca|pa)_|sq0(?:atp|csp)-|lin_api_|ntn_|secret_|tskey-|dckr_pat_|sbp_
          | hv[sb]\.|nvapi-|tvly-|pcsk_|lsv2_|sntry[su]_|figd_|PMAK-|NRAK-|xkeysib-|GOCSPX-|ya29\.|SG\.|dp\.(?:st|pt)\.
          | AGE-SECRET-KEY-|ATATT|AIza|[xyz]prv|nsec1|sk\.(?=eyJ)|sl\.(?=[\w-]{30})|1//0|ops_|pul-|rnd_|nfp_|fo1_|fm2_
          | pscale_(?:pw|tkn)_|sb_secret_|rubygems_|CFPAT-|ATBB|AKCp|sq[apu]_|phx_|dt0c01\.|bkua_|CCIPAT_|napi_|csk-
        )(?P<body>[\w.+/=-]{12,})
        | (?:AKIA|ASIA)[A-Z0-9]{12,}
        | (?:key-|dapi|SK)[0-9a-f]{32}
        | pat[A-Za-z0-9]{14}\.[0-9a-f]{32,}
        | [\w-]{8,22}:APA91b[\w-]{20,}
        | pat-(?:na|eu)\d-[0-9a-f-]{30,}
        | [0-9a-f]{32}-us\d\d?
        | eyJ[\w-]{8,}\.[\w-]{2,}(?:\.[\w-]+)*
        | \d{8,10}:AA[\w-]{25,}
        | [MNO][\w-]{22,27}\.[\w-]{6}\.[\w-]{27,}
        | \$(?:2[abxy]|argon2i?d?|[156y])\$[\w$./+=,]{20,}
    )""",
    re.VERBOSE | re.ASCII,
)
_IN_URL = re.compile(
    r"""://[^\s/:@]{0,80}:(?!\d+/)([^\s/]{1,120})@(?=[\w\[])
      | ://([\w-]{20,120})@
      | (?:[?&;](?:access_token|auth|sig|signature|x-amz-signature|secret)|accountkey|sharedaccesskey)=([\w%+/=.-]{12,})
      | (?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{20,})
    """,
    re.VERBOSE | re.ASCII,
)
_IN_COMMAND = re.compile(
    r"""(?:mysql|mysqldump|mariadb)\ [^\n]{0,80}?(?<=\ )-p([^\s]{3,})
      | (?:sshpass|docker\ login|mongosh|sqlcmd)\ [^\n]{0,80}?(?<=\ )-p\ ?([^\s]{3,})
      | redis-cli\ [^\n]{0,80}?(?<=\ )-a\ ([^\s]{3,})
      | curl\ [^\n]{0,120}?(?<=\ )(?:-u|--user)\ [^\s:]{1,60}:([^\s]{3,})
      | net\ use\ [^\n]{0,100}?/user:\S{1,60}\ ([^\s/]{4,})
      | identified\ by\ '([^'\n]{3,80})'
      | authorization"?:\ "?(?:basic|bearer|token)\ ([\w+/=.~-]{8,})
    """,
    re.VERBOSE,
)
_PRIVATE_KEY = re.compile(
    r"-{2,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{2,5}"
    r"(?:(?:\s|\\n)++(?:[A-Z][\w-]++: [^\n]{0,80}|[\w+/=]{12,}+)|[\w+/=]++|(?:\s|\\n)++[\w+/=]{1,11}+(?=\s|\\n|-))++"
    r"(?:(?:\s|\\n)*+-{2,5} ?END [A-Z0-9 ]{0,40}-{2,5})?",
    re.ASCII,
)
_KEY_BODY = re.compile(r"[A-Za-z0-9+/]{12}")
_ACCOUNT_PAIR = re.compile(
    r"(?:@[a-z0-9-]{1,40}(?:\.[a-z]{2,12}){1,3}|(?<![\w/])(?:admin|administrator|root)(?!: |:root))"
    r"(?: ?[/:|] ?| - |, | and | )([!-~]{4,80})"
)
_AFTER_NAME = re.compile(r"(?<=\w)(?::| /| -| =| uses?| with) ([!-~]{8,40})(?![!-~])")
_CARD = re.compile(r"(?<![\d.+/#_a-z-])(?<!\d )(?:\d{13,19}|\d{4}([ .-]) ?\d{4,6}(?:\1 ?\d{3,5}){1,2})(?![\da-z]|-\d)")
_AFTER_EXPIRY = re.compile(r"[ ,;|a-z.:]{1,16}\d\d?/\d{2,4}[ ,;|]{1,3}(\d{3,4})\b")
_ISSUER = re.compile(r"(?:4\d{3}|5[0-8]\d\d|2[2-7]\d\d|6[0-7]\d\d|35\d\d)\d{12}(?:\d{3})?|3[47]\d{13}|3[068]\d{12}")
_CARD_WORD = re.compile(any_of(vocabulary.CARDS))
_OTHER_CARD = re.compile(any_of(vocabulary.OTHER_CARDS))
_IDENTIFIER = re.compile(any_of(vocabulary.IDENTIFIERS))
_WORD_RUN = re.compile(r"(?<![\w'-])[a-z]{3,8}(?: [a-z]{3,8}){11,}(?![\w'-])")
_INFLECTED = re.compile(r"(?:[^su]s|[^e]ed|\w{3}ing)\b")
_SEED_LENGTHS = (12, 15, 18, 21, 24, 25)


def find(text: FoldedText) -> Iterator[Span]:
    if runs := list(_LONG_RUN.finditer(text.cased)):
        yield from _vendor_keys(text)
        yield from _captured(_IN_URL, text)
        yield from (run.span() for run in runs if _stands_alone(text, run))
    if "PRIVATE KEY" in text.cased:
        yield from (block.span() for block in _PRIVATE_KEY.finditer(text.cased) if _KEY_BODY.search(block[0]))
    yield from _captured(_IN_COMMAND, text)
    yield from _account_pairs(text)
    yield from _cards(text)
    yield from (run.span() for run in _WORD_RUN.finditer(text.cased) if _is_seed_phrase(run[0]))


def _vendor_keys(text: FoldedText) -> Iterator[Span]:
    for key in _VENDOR_KEY.finditer(text.cased):
        if not key["body"] or not values.is_name(key["body"]):
            yield key.start(), key.start() + len(key[0].rstrip("."))


def _captured(pattern: re.Pattern[str], text: FoldedText) -> Iterator[Span]:
    for match in pattern.finditer(text.lowered):
        start, end = match.span(match.lastindex or 0)
        value = text.cased[start:end].strip("'\"")
        if not values.is_placeholder(value) and value.lower() not in ("password", "pass", "pwd"):
            yield start, end


def _stands_alone(text: FoldedText, run: re.Match[str]) -> bool:
    """Whether a string with no label is too random, or too much like a password, to be anything else."""
    value = run[0].strip("\"'`().,;")
    return (values.is_unmistakable_key(value) or values.is_unmistakable_password(value)) and not _IDENTIFIER.search(
        text.before(run.start(), 50)
    )


def _account_pairs(text: FoldedText) -> Iterator[Span]:
    for pair in _ACCOUNT_PAIR.finditer(text.lowered):
        start = pair.start(1)
        value = text.cased[start : pair.end()].rstrip(".,;)")
        joined = text.before(start, 2).strip()[-1:] in ("/", ":", "|")
        if values.is_strong(value) or (joined and (values.is_mixed(value) or value in vocabulary.DEFAULT_PASSWORDS)):
            yield start, start + len(value)
    for entry in _AFTER_NAME.finditer(text.cased):
        value = entry[1].rstrip(".,;)")
        marked = (
            re.search(r"[!$%*@]|\d#", value)
            and re.search(r"\d", value)
            and re.search("[a-z].*[A-Z]|[A-Z].*[a-z]", value)
        )
        if marked and values.is_strong(value) and not _IDENTIFIER.search(text.before(entry.start(), 30)):
            yield entry.start(1), entry.start(1) + len(value)


def _cards(text: FoldedText) -> Iterator[Span]:
    for number in _CARD.finditer(text.lowered):
        if _is_card(text, number):
            yield number.span()
            if code := _AFTER_EXPIRY.match(text.lowered, number.end()):
                yield code.span(1)


def _is_card(text: FoldedText, number: re.Match[str]) -> bool:
    digits = re.sub(r"\D", "", number[0])
    lead = text.before(number.start(), 40)
    if len(digits) < 13 or _OTHER_CARD.search(lead):
        return False
    named = _CARD_WORD.search(text.around(number.span(), 50))
    if _IDENTIFIER.search(lead[-28:]) and not _CARD_WORD.search(lead[-28:]):
        return False
    if _ISSUER.fullmatch(digits) and _passes_luhn(digits):
        return True
    return bool(named) and (len(digits) in (15, 16) or _passes_luhn(digits))  # a mistyped card is nearly a card


def _passes_luhn(digits: str) -> bool:
    return sum(sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(digits[::-1])) % 10 == 0


def _is_seed_phrase(run: str) -> bool:
    """Wallets use uninflected words of three to eight letters, with none of the small words that make a sentence."""
    words = run.split()
    return (
        len(words) in _SEED_LENGTHS
        and sum(word in values.ORDINARY for word in words) <= len(words) // 4
        and not {"the", "and", "for", "with", "und", "que", "les", "los"}.intersection(words)
        and len(_INFLECTED.findall(run)) <= len(words) // 12
    )
