"""Tells which language a text is in, and reads that language's word lists from `lexicon/`.

A list is a `[name]` line and then regular expressions, any of which may match. Letter case is ignored, and in
languages with spaces only whole words match. A line with ` => ` is a rewrite. `{name}` stands for another list.
"""

import re
from functools import cache
from pathlib import Path

LEXICON = Path(__file__).parent / "lexicon"
SPACED = ("en", "de", "es", "fr", "pt", "ru")
UNSPACED = ("zh", "ja")
ANY = "any"

_SCRIPTS = {"ja": re.compile("[\u3040-\u30ff]"), "zh": re.compile("[\u3400-\u9fff]"), "ru": re.compile("[а-яА-Я]")}
_LIST_NAME = re.compile(r"\{([a-z_]+)\}")
_APOSTROPHE = re.compile(r"\[[^\]]*\]|'")  # in a set of characters, or alone
_LATIN_WORD = re.compile(r"[a-zà-ÿœ]+")


def language_of(text: str, otherwise: str = "en") -> str:
    latin = _LATIN_WORD.findall(text.lower())
    votes = {code: sum(word in _common_words(code) for word in latin) for code in SPACED}
    best = max(votes, key=lambda code: (votes[code], code == otherwise))
    for code, script in _SCRIPTS.items():
        if len(script.findall(text)) > 3 * votes[best]:
            return "ja" if code == "zh" and otherwise == "ja" else code
    return best if votes[best] else otherwise


@cache
def listed(code: str, name: str, shape: str = "{}") -> re.Pattern[str]:
    """A pattern for the named list, set into `shape` at its `{}`. The code may be ANY."""
    codes = (*SPACED, *UNSPACED) if code == ANY else (code,)
    choices = [_whole(each, "|".join(lines(each, name))) for each in codes if lines(each, name)]
    return re.compile(shape.replace("{}", f"(?:{'|'.join(choices) or '(?!)'})"), re.IGNORECASE)


@cache
def rewrites(code: str, name: str) -> list[tuple[re.Pattern[str], str]]:
    pairs = (line.partition(" =>") for line in lines(code, name))
    return [(re.compile(_expand(code, old), re.IGNORECASE), new.removeprefix(" ")) for old, _, new in pairs]


def rewritten(text: str, code: str, name: str) -> str:
    """The text after each of the named rewrites in turn."""
    for pattern, replacement in rewrites(code, name):
        text = pattern.sub(replacement, text)
    return text


def lines(code: str, name: str) -> list[str]:
    return _lists(code).get(name, [])


def _whole(code: str, source: str) -> str:
    source = _expand(code, source)
    return source if code in UNSPACED else rf"(?<![\w'’-])(?:{source})(?:(?<=['’])|(?!\w))"


def _expand(code: str, source: str) -> str:
    while _LIST_NAME.search(source):
        source = _LIST_NAME.sub(lambda name: f"(?:{'|'.join(_lists(code)[name[1]])})", source)
    return _APOSTROPHE.sub(lambda found: "['’]" if found[0] == "'" else found[0].replace("'", "’'"), source)


@cache
def _common_words(code: str) -> frozenset[str]:
    return frozenset(" ".join(lines(code, "common")).split())


@cache
def _lists(code: str) -> dict[str, list[str]]:
    lists: dict[str, list[str]] = {}
    for line in (LEXICON / f"{code}.txt").read_text(encoding="utf-8").splitlines():
        if heading := re.fullmatch(r"\[([a-z_]+)\]", line):
            entries = lists.setdefault(heading[1], [])
        elif line and not line.startswith("#"):
            entries.append(line)
    return lists
