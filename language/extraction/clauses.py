"""Splits a sentence into clauses, and trims each to the words that can stand alone."""

import re
from dataclasses import dataclass

from language.extraction.blocks import with_quotes_masked
from language.extraction.language import UNSPACED, listed, rewritten

_PAUSE = re.compile(
    r"[;；]|\.{2,}|…|[!?]+(?= )| [-–]+ |—|[:：](?!\d|//)|[,，、](?!\d{3})|[(（)）]|(?=¿)"
    r"|\ufffc(?= +(?:[A-Z]|(?:i|im|my|we|our|btw|also)\b))"  # a quotation that took its sentence's full stop with it
    # Full stops that the sentence splitter passes over: before a single letter, or in text typed in lower case.
    r"|\.(?= [iI]\b)|(?<=[a-z]{2})\.(?= [A-Z] )|(?<=[a-z]{4})(?<!approx)\.(?= [a-z])"
    r"|(?:(?<= (?:me|it|up|us|on|in|do|go))"
    r"|(?<= [a-z]{3})(?<! (?:etc|vol|fig|mrs|min|max|inc|ltd|bzw|usw|ggf)))\.(?= [a-z])"
)
_EDGE = " \t\n,;:.!?…-–—*•，。、；：！？¿¡"
_NUMBERING = re.compile(r"^\d{1,2}[.)] ")
_EMOTICONS = re.compile(r"[\u2600-\u27bf\ufe0f\U0001f300-\U0001faff]|(?<!\S)[:;]-?[()DP](?!\S)")
_LONGEST_LEAD_IN = 70


@dataclass(frozen=True)
class Clause:
    text: str
    link: str  # the words that tied it to its sentence, such as "since" or "and"
    is_request: bool


def clauses(sentence: str, code: str) -> list[Clause]:
    sentence = " ".join(_NUMBERING.sub("", _EMOTICONS.sub(" ", sentence)).split())
    found: list[Clause] = []
    for piece in _pieces(sentence, code):
        link, text = _trimmed(piece, code)
        if not text:
            continue
        if found and not found[-1].is_request and listed(code, "verb").match(text):
            text = _subject_of(found[-1].text, code) + text
        found.append(Clause(text, link, _is_request(text, code)))
    if found and sentence.rstrip("!) ").endswith(("?", "？")) and not any(clause.is_request for clause in found):
        # A statement with a question mark is asked, not told, unless it is only the reason for asking.
        last = found.pop()
        found.append(Clause(last.text, last.link, not (found and listed(code, "reason").search(last.link))))
    return found


def _pieces(sentence: str, code: str) -> list[str]:
    masked = with_quotes_masked(sentence)
    cuts = {pause.end() for pause in _PAUSE.finditer(masked) if _ends_clause(pause, code)}
    cuts |= {link.start() for link in listed(code, "before_clause").finditer(masked)}
    cuts |= {link.end() for link in listed(code, "after_clause").finditer(masked)}
    pieces, start = [], 0
    for cut in sorted(cuts):
        if not _is_lead_in(sentence[start:cut], code):
            pieces.append(sentence[start:cut])
            start = cut
    return [*pieces, sentence[start:]]


def _ends_clause(pause: re.Match[str], code: str) -> bool:
    """After a comma, colon or bracket may come more of a list or an apposition, which belongs to the clause."""
    mark, before, after = pause[0].strip(), pause.string[: pause.start()], pause.string[pause.end() :].lstrip()
    if mark in (")", "）"):
        opened = max(before.rfind("("), before.rfind("（"))
        return opened >= 0 and _starts_clause(before[opened + 1 :], code)
    if mark == "，" or (mark == "、" and code == "ja" and listed(code, "pause", "{}$").search(before)):
        return True
    if mark in (",", "、", ":", "：", "(", "（", "-", "–", "—"):
        is_short_question = mark not in "(（" and bool(re.fullmatch(r"[^,，、()]{1,45}[?？]+", after))
        return is_short_question or _starts_clause(after, code)
    return True


def _starts_clause(text: str, code: str) -> bool:
    openers = ("subject", "request", "filler", "standing", "verb", "aside")
    if listed(code, "relative").match(text):
        return False
    if listed(code, "conjunction").match(text):
        return _starts_clause(listed(code, "conjunction").sub("", text, count=1).lstrip(), code)
    return any(listed(code, name).match(text) for name in openers)


def _is_lead_in(piece: str, code: str) -> bool:
    """Whether the piece only says when or where the next one holds: "From now on,", "At work,"."""
    text = _trimmed(piece, code)[1]
    is_one = listed(code, "lead_in").fullmatch
    return len(text) <= _LONGEST_LEAD_IN and bool(is_one(text) or all(map(is_one, text.split(", "))))


def _trimmed(piece: str, code: str) -> tuple[str, str]:
    text, links = piece.strip(_EDGE), []
    while (filler := listed(code, "filler").match(text) or listed(code, "conjunction").match(text)) and filler[0]:
        links.append(filler[0].lower())
        text = text[filler.end() :].lstrip(_EDGE)
    while (tail := listed(code, "tail", "{}$").search(text)) and tail[0]:
        text = text[: tail.start()].rstrip(_EDGE)
    if text.count("(") + text.count("（") != text.count(")") + text.count("）"):
        text = re.sub("[()（）]", "", text).strip(_EDGE)
    return " ".join(links), rewritten(text, code, "main_clause") if links or code in UNSPACED else text


def _is_request(text: str, code: str) -> bool:
    return bool(listed(code, "request").match(text) or listed(code, "asking").search(with_quotes_masked(text)))


def _subject_of(clause: str, code: str) -> str:
    subject = listed(code, "shared_subject").match(clause)
    return subject[0] + ("" if code in UNSPACED else " ") if subject else ""
