"""Replaces relative dates with real ones, no more precise than what was said."""

import datetime
import re
from functools import partial

from language.extraction.blocks import with_quotes_masked
from language.extraction.language import language_of, lines, listed, rewrites, rewritten

_MOMENT = re.compile(r"(day|week|weekend|month|year|monthname|weekday|season) ([-+=]|)(.+)")
_GLANCE = 20


def with_real_dates(text: str, said_on: datetime.date, language: str | None = None) -> str:
    """The text with "yesterday", "last March" or "two years ago" as the date that they meant on the day."""
    code = language or language_of(text[:500])
    dated = text
    for pattern, meaning in rewrites(code, "relative_date"):
        if pattern.search(dated):
            dated = pattern.sub(partial(_real, meaning, said_on, code, with_quotes_masked(dated)), dated)
    return dated if dated == text else rewritten(dated, code, "date_grammar")


def _real(meaning: str, said_on: datetime.date, code: str, masked: str, found: re.Match[str]) -> str:
    moment = _MOMENT.fullmatch(found.expand(meaning).lower())
    before = found.string[max(0, found.start() - _GLANCE) : found.start()]
    if not moment or masked[found.start()] == "_" or listed(code, "not_a_date", "{} ?$").search(before):
        return found[0]
    unit, sign, amount = moment.groups()
    try:
        precision, day = _resolve(unit, sign, amount, said_on, code)
    except (ValueError, OverflowError):  # no such word, or a date outside the calendar
        return found[0]
    preposition, _, layout = _layouts(code)[precision].partition("|")
    months = (lines(code, "months") or ["-"] * 12)[day.month - 1].split()
    date = layout.format(day=day.day, number=day.month, year=day.year, month=months[0], of=months[-1], said=amount)
    phrase = date if listed(code, "before_date", "{} ?$").search(before) else preposition + date
    return phrase[0].upper() + phrase[1:] if found[0][0].isupper() and not before.strip() else phrase


def _resolve(unit: str, sign: str, amount: str, today: datetime.date, code: str) -> tuple[str, datetime.date]:
    if unit == "weekday":
        return "day", today + datetime.timedelta(_step(_place(amount, code, "weekdays") - today.weekday(), 7, sign))
    if unit == "monthname":
        return "month", _months_on(today, _step(_place(amount, code, "months") + 1 - today.month, 12, sign))
    if unit == "season":
        # Seasons differ by hemisphere, so only the year is worked out.
        middle = 3 * _place(amount, code, "seasons") + 1
        step = (middle - today.month + 6) % 12 - 6
        if (sign == "-" and step >= -1) or (sign == "+" and step <= 1):
            step += 12 if sign == "+" else -12
        return "season", _months_on(today, step)
    count = (int(amount) if amount.isdecimal() else _place(amount, code, "numbers") + 1) * (-1 if sign == "-" else 1)
    if unit == "day":
        return unit, today + datetime.timedelta(count)
    if unit in ("week", "weekend"):
        return unit, today + datetime.timedelta(7 * count - today.weekday() + (5 if unit == "weekend" else 0))
    return unit, _months_on(today, count * (12 if unit == "year" else 1))


def _step(difference: int, cycle: int, sign: str) -> int:
    """The distance to the last ("-"), the next ("+") or this ("=") time round."""
    if sign == "-":
        return -(-difference % cycle or cycle)
    return difference % cycle or cycle if sign == "+" else difference


def _months_on(day: datetime.date, months: int) -> datetime.date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return datetime.date(year, month + 1, 1)


def _place(word: str, code: str, name: str) -> int:
    """The number of the line in the named list that holds the word."""
    return [word in line.lower().split() for line in lines(code, name)].index(True)


def _layouts(code: str) -> dict[str, str]:
    return dict(line.split(": ") for line in lines(code, "date_layouts"))
