"""Finds the days that a query names, in the person's time zone."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from language import date_words as said
from language.secrets.matching import CJK, LETTER, FoldedText

Days = tuple[date, date]  # the first day, and the day after the last
Reader = Callable[[re.Match[str], date], list[Days]]

YEARS_BACK = 12  # how many years "in March" may mean
LATELY_DAYS = 14
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class DateMention:
    start: int
    end: int
    readings: list[Days]  # the likeliest first
    is_relative: bool  # "yesterday" says nothing of a message's words, but "3 June" may be among them


def mentions(query: str, today: date) -> list[DateMention]:
    text = FoldedText.of(query).lowered
    if not _CUE.search(text):
        return []
    found: list[DateMention] = []
    for pattern, reader, is_relative in _FORMS:
        for match in pattern.finditer(text):
            if all(match.end() <= other.start or other.end <= match.start() for other in found):
                with suppress(ValueError, OverflowError):  # no such date
                    if readings := reader(match, today):
                        found.append(DateMention(*match.span(), readings, is_relative))
    return _stretched(sorted(found, key=lambda mention: mention.start), text, today)


def seconds(days: Days, now: datetime) -> tuple[float, float]:
    """Return the POSIX times of the midnights around these days, in the time zone of `now`."""
    start, end = (datetime.combine(day, time(), now.tzinfo).timestamp() for day in days)
    return start, end


def _stretched(found: list[DateMention], text: str, today: date) -> list[DateMention]:
    """Read "between March and May", "since March" and "before March"."""
    if not found:
        return found
    first, last = found[0], found[-1]
    before = text[: first.start]
    if len(found) == 2 and _BETWEEN.search(before) and _UP_TO.fullmatch(text[first.end : last.start]):
        spans = [
            (max((start for start, _ in first.readings if start < end), default=end), end) for _, end in last.readings
        ]
        readings = [(start, end) for start, end in spans if start < end]
    elif len(found) == 1 and _SINCE.search(before):
        readings = [(first.readings[0][0], today + _DAY)]
    elif len(found) == 1 and _BEFORE.search(before):
        readings = [(date(1971, 1, 1), first.readings[0][0])]
    else:
        return found
    return [DateMention(first.start, last.end, readings, first.is_relative)] if readings else found


def _calendar(match: re.Match[str], today: date) -> list[Days]:
    parts = match.groupdict()
    month = _number(parts["month"]) if parts["month"][0] in _DIGITS else _place(parts["month"], said.MONTHS) + 1
    day = _number(parts["day"]) if parts.get("day") else None
    found = []
    for year in _years(parts.get("year"), today):
        with suppress(ValueError):
            start = date(year, month, day or 1)
            if start <= today or parts.get("year"):
                found.append((start, start + _DAY if day else _months_on(start, 1)))
    return found


def _second_month(match: re.Match[str], today: date) -> list[Days]:
    """Read the end of "from March to May"."""
    before = match.string[: match.start()]
    return _calendar(match, today) if re.search(rf"\b(?:{said.BETWEEN}) (?:{_MONTHS}) \w+ $", before) else []


def _slashed(match: re.Match[str], today: date) -> list[Days]:
    """Either number of 3/6/2023 may be the month."""
    first, second, year = map(int, match.groups())
    days = [date(year, month, day) for month, day in ((first, second), (second, first)) if month <= 12]
    return [(day, day + _DAY) for day in days]


def _year(match: re.Match[str], today: date) -> list[Days]:
    return [(date(year, 1, 1), date(year + 1, 1, 1)) for year in _years(match["year"], today)]


def _season(match: re.Match[str], today: date) -> list[Days]:
    """The seasons are those of the northern hemisphere."""
    year, month = match.groupdict().get("year"), 3 + 3 * _place(match["season"], said.SEASONS)
    starts = [date(year, month, 1) for year in _years(year, today)]
    if year and month == 12:
        starts.append(_months_on(starts[0], -12))
    seasons = [(start, _months_on(start, 3)) for start in starts if start <= today]
    return [days for days in seasons if days[1] <= today or not _SAYS_LAST.search(match[0])][:2]


def _weekday(match: re.Match[str], today: date) -> list[Days]:
    weekday = _place(match["weekday"], said.WEEKDAYS)
    latest = today - _DAY * ((today.weekday() - weekday - 1) % 7 + 1)
    of_last_week = _back("week", 1, today)[0] + _DAY * weekday
    if match[0].startswith(("上", "先")) or "week" in match[0]:
        days = [of_last_week]
    else:
        days = [latest, of_last_week if _SAYS_LAST.search(match[0]) else latest - 7 * _DAY]
    return [(day, day + _DAY) for day in days]


def _ago(match: re.Match[str], today: date) -> list[Days]:
    unit, count = _unit(match), _count(match)
    if count is None:
        return [(_back(unit, 6, today)[0], _back(unit, 2, today)[1])]
    return [_back(unit, count, today), (_back(unit, count + 1, today)[0], _back(unit, max(count - 1, 0), today)[1])]


def _past(match: re.Match[str], today: date) -> list[Days]:
    length = {"day": 1, "weekend": 7, "week": 7, "month": 31, "year": 366}[_unit(match)]
    return [(today - _DAY * length * (_count(match) or 5), today + _DAY)]


def _this_or_last(match: re.Match[str], today: date) -> list[Days]:
    return [_back(_unit(match), int(bool(_SAYS_LAST.search(match[0]))), today)]


def _phrase(match: re.Match[str], today: date) -> list[Days]:
    if match[0] == "hier" and re.search(rf"\b(?:{said.GERMAN})\b", match.string):
        return []
    _, unit, count = said.PHRASES[_place(match[0], [phrase for phrase, _, _ in said.PHRASES])]
    return [_back(unit, count, today)]


def _lately(match: re.Match[str], today: date) -> list[Days]:
    return [(today - _DAY * LATELY_DAYS, today + _DAY)]


def _back(unit: str, count: int, today: date) -> Days:
    """Return the day, week, month or year that lies `count` before the present one. Weeks start on Monday."""
    monday = today - _DAY * (today.weekday() + 7 * count)
    match unit:
        case "day":
            return today - _DAY * count, today - _DAY * (count - 1)
        case "night":
            return today - _DAY, today + _DAY
        case "week":
            return monday, monday + 7 * _DAY
        case "weekend":
            saturday = monday + _DAY * (5 if monday + 5 * _DAY <= today else -2)
            return saturday, saturday + 2 * _DAY
        case "month":
            return _months_on(today, -count), _months_on(today, 1 - count)
    return date(today.year - count, 1, 1), date(today.year - count + 1, 1, 1)


def _months_on(day: date, count: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    return date(year, month + 1, 1)


def _years(year: str | None, today: date) -> Iterator[int]:
    if not year:
        yield from range(today.year, today.year - YEARS_BACK, -1)
    elif year.isdigit():
        yield int(year)
    else:
        yield today.year - bool(_SAYS_LAST.search(year))


def _place(word: str, entries: list[str]) -> int:
    return next(place for place, entry in enumerate(entries) if re.fullmatch(entry, word))


def _unit(match: re.Match[str]) -> str:
    return list(said.UNITS)[_place(match["unit"], list(said.UNITS.values()))]


def _count(match: re.Match[str]) -> int | None:
    """None stands for "a few"."""
    count = match["count"]
    if not count or count.isdigit():
        return int(count or 1)
    return None if re.fullmatch(said.FEW, count) else _place(count, said.NUMBERS) + 1


def _number(digits: str) -> int:
    """Read a number below a hundred, in Arabic or Chinese numerals."""
    if digits.isdigit():
        return int(digits)
    tens, ten, ones = digits.rpartition("十")
    return (10 * _HAN_DIGITS.index(tens or "一") if ten else 0) + _HAN_DIGITS.index(ones or "〇")


def _whole(pattern: str) -> re.Pattern[str]:
    """Compile a pattern to match whole words. Chinese and Japanese need no gap around them."""
    inside = f"[{LETTER}0-9]"
    return re.compile(f"(?:(?<!{inside})|(?=[{CJK}]))(?:{pattern})(?:(?!{inside})|(?<=[{CJK}]))")


_HAN_DIGITS = "〇一二三四五六七八九"
_DIGITS = f"0123456789{_HAN_DIGITS}十"
_MONTHS = "|".join(said.MONTHS)
_MONTH = f"(?P<month>{_MONTHS})"
_ORDINAL = r"(?P<day>[0-9]{1,2})(?:st|nd|rd|th|er|º|\.|-?го)?"
_YEAR = "(?P<year>19[7-9][0-9]|20[0-9][0-9])"
_OF_YEAR = (
    rf"\.?(?:,? ?| of | del? )(?P<year>19[7-9][0-9]|20[0-9][0-9]|(?:{said.LAST}|{said.THIS}) (?:{said.UNITS['year']}))"
)
_HAN_DATE = f"(?P<month>[{_DIGITS}]{{1,2}}) ?月份?(?: ?(?P<day>[{_DIGITS}]{{1,3}}) ?[日号號])?"
_UNIT = f"(?P<unit>{'|'.join(said.UNITS.values())})"
_COUNT = f"(?P<count>[0-9]{{1,3}}|{said.FEW}|{'|'.join(said.NUMBERS)})"
_WEEKDAY = f"(?P<weekday>{'|'.join(said.WEEKDAYS)})"
_ON = f"(?:(?:on|am|el|n[ao]|во?|{said.LAST}) |(?=[{CJK}])(?:上个?|先週の?)?|(?=[a-z]+(?:di|che)\\b))"
_SEASON = f"(?P<season>{'|'.join(said.SEASONS)})"
_AFTER_IN = "(?:" + "|".join(f"(?<=\\b{word}[ -])" for word in said.IN) + ")"

# Of two forms that overlap, the earlier one wins.
_ABSOLUTE: list[tuple[str, Reader]] = [
    (rf"{_YEAR}[-/.](?P<month>[0-9]{{1,2}})[-/.](?P<day>[0-9]{{1,2}})", _calendar),
    (rf"(?P<day>[0-9]{{1,2}})\.(?P<month>[0-9]{{1,2}})\.{_YEAR}", _calendar),
    (rf"([0-9]{{1,2}})[/-]([0-9]{{1,2}})[/-]{_YEAR}", _slashed),
    (rf"{_YEAR}-(?P<month>[01][0-9])(?!-)", _calendar),
    (f"(?:(?P<year>(?:19|20)[0-9][0-9]|[去昨今](?=年)) ?年の? ?)?{_HAN_DATE}(?!曜)", _calendar),
    (f"{_ORDINAL}(?: of | de | )?{_MONTH}(?:{_OF_YEAR})?", _calendar),
    (rf"{_MONTH}\.? (?:the )?{_ORDINAL}(?:{_OF_YEAR})?", _calendar),
    (f"{_MONTH}{_OF_YEAR}", _calendar),
    (f"(?:{_AFTER_IN}|(?!(?:{said.DOUBTFUL_MONTHS})\\b)){_MONTH}(?!')", _calendar),
    (f"(?:(?<=and )|(?<=to )){_MONTH}(?!')", _second_month),
    (f"{_SEASON}{_OF_YEAR}", _season),
    (f"(?:{_AFTER_IN}|(?=[0-9]{{4}} ?年)){_YEAR}年?", _year),
]
_RELATIVE: list[tuple[str, Reader]] = [
    (f"(?:{said.AGO_BEFORE}) {_COUNT} {_UNIT}", _ago),
    (f"(?:{_COUNT} ?|(?=[а-я])){_UNIT} ?(?:{said.AGO_AFTER})", _ago),
    (f"(?:{said.PAST}) ?{_COUNT} ?{_UNIT}", _past),
    (f"(?:{_COUNT} derni(?:er|ere)s|past|(?:in|over|during) the last) {_UNIT}(?! of)", _past),
    (f"{_WEEKDAY} (?:of )?last week", _weekday),
    (f"{_ON}{_WEEKDAY}(?: (?:{said.LAST_AFTER}))?", _weekday),
    ("|".join(phrase for phrase, _, _ in said.PHRASES), _phrase),
    (f"(?<!the )(?:{said.THIS}|{said.LAST}) {_UNIT}(?! of)", _this_or_last),
    (f"{_UNIT} (?:{said.LAST_AFTER})", _this_or_last),
    (f"(?:{said.THIS}|{said.LAST}) {_SEASON}", _season),
    (f"{_SEASON} (?:{said.LAST_AFTER})", _season),
    (said.LATELY, _lately),
]
_FORMS = [
    (_whole(pattern), reader, forms is _RELATIVE) for forms in (_ABSOLUTE, _RELATIVE) for pattern, reader in forms
]

# Most queries name no date. This one pattern rules them out, so the forms need not be tried.
_CUE = _whole(
    "|".join(
        ["[0-9]+[a-z]*", f"[{CJK}]", _MONTHS, *said.WEEKDAYS, *said.SEASONS, *said.UNITS.values(), said.LATELY]
        + [phrase for phrase, _, _ in said.PHRASES]
    )
)
_SAYS_LAST = re.compile(f"{said.LAST}|{said.LAST_AFTER}|[去昨]")
_SINCE, _BEFORE, _BETWEEN = (
    re.compile(rf"\b(?:{words}) (?:the |le |el |dem )?$") for words in (said.SINCE, said.BEFORE, said.BETWEEN)
)
_UP_TO = re.compile(f" (?:{said.UP_TO}) (?:the |le |el |dem )?")
