"""Parses a query into the words to look for and the periods that it names."""

import re
from dataclasses import dataclass
from datetime import datetime

from language import date_ranges
from language.ranking import Query
from search.engine import terms
from search.engine.redaction import well_formed

LONGEST_QUERY = 2_000
MAX_MENTIONS = 4

# These words are about the search itself, and say nothing of its subject.
_FILLER = terms.stems(
    """
    talk discuss discussion chat conversation ask say tell mention speak remember recall remind show find everything
    anything something thing topic happen earlier
    woruber was haben gesprochen besprochen geredet gefragt uber
    hablamos hable dije pregunte sobre conversacion
    quoi avons parle discute dit demande t on
    falamos conversamos perguntei conversa
    чем говорили обсуждали спрашивал спрашивала
    """
)
_UNSPACED_FILLER = re.compile(
    "我们|聊天|聊[了过的]?|讨论[了过的]?|[说问][了过]|什么|哪些|对话"
    "|について|何[をの]?|話し(?:ました|た)(?:こと)?|会話|(?:です)?か(?=[?？。]|$)"
)
_PARTICLES = re.compile(r"(?<!\w)[のはにを的](?!\w)")


@dataclass(frozen=True)
class Period:
    readings: list[tuple[float, float]]  # POSIX times, the likeliest reading first
    is_relative: bool


@dataclass(frozen=True)
class ParsedQuery:
    text: str
    stems: list[str]
    periods: list[Period]
    is_latin: bool
    is_only_a_time: bool  # as in "what did we talk about yesterday?"


def parse_query(query: str, now: datetime) -> ParsedQuery | None:
    """Return None if there is nothing to search by."""
    if len(query) > LONGEST_QUERY or not any(map(str.isalnum, query)):
        return None
    query = well_formed(query)
    mentions = date_ranges.mentions(query, now.date())[:MAX_MENTIONS]
    periods = [
        Period([date_ranges.seconds(days, now) for days in found.readings], found.is_relative) for found in mentions
    ]
    rest, date_stems = query, set()
    for found in reversed(mentions):
        rest = f"{rest[: found.start]} {rest[found.end :]}"
        if not found.is_relative:
            date_stems |= terms.stems(query[found.start : found.end])
    sought = terms.stems(_PARTICLES.sub(" ", _UNSPACED_FILLER.sub(" ", rest))) - _FILLER
    # A bare "3 June" may be a date, or words that someone wrote.
    is_bare = bool(date_stems) and not any(map(str.isalnum, rest))
    return ParsedQuery(
        text=query,
        stems=sorted(sought | date_stems or terms.stems(query)),
        periods=periods,
        is_latin=Query(query).is_latin,
        is_only_a_time=bool(periods) and not sought and not is_bare,
    )
