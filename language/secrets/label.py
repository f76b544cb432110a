"""Reads the sentence around a word such as "password": which strings could be its value, and how closely tied."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from language.secrets import values, vocabulary
from language.secrets.matching import CJK, LETTER, FoldedText, Span, any_of, lower

REACH = 120
LONGEST_VALUE = 200

_IS = any_of(vocabulary.IS) + "(?!-[a-z])"
_FILLER = any_of(vocabulary.FILLERS)
_SUBJECT = any_of(vocabulary.SUBJECTS)
_SIGN = r"(?:[:=→]|(?<= )-{1,2}>?(?= )|(?<==)>)"
_STATES = (
    rf"(?:{_IS}|'s(?= [#*]?\d)|(?<= here)'s(?= )|^'s(?= )|{_SIGN})(?:[ ,\n]*+(?:{_FILLER}|{_IS}|{_SIGN})){{0,3}}[ \n]*+"
)
_STATEMENT = re.compile(_STATES)
_ENDS_STATEMENT = re.compile(rf"{_STATES}$")
_ENDS_CHANGE = re.compile(rf"{any_of(vocabulary.INTO)} $|を$")
_CHANGE = re.compile(any_of(vocabulary.CHANGES))
_NOTHING = re.compile(rf"(?: [а-я]{{2,}}[аы](?= ))?[ ,(\"'`*#码]*(?:(?:{_FILLER}|code) )?")
_RELATIVE = (
    r"(?:my|our|the|his|her|you|protecting|guarding|securing|unlocking) "
    r"|[a-z]+ (?:[a-z]+ed|uses|gave|chose|set|sent|told|wrote|made)\b"
)
_PURPOSE = re.compile(rf"[\"'`*,]*\s*(?:$|\(|[{CJK}]|{any_of(vocabulary.FOR)}|{_FILLER}|[a-z]+ $|{_RELATIVE})")
_NEW_CLAUSE = re.compile(rf"[,;.。] ?|{any_of(vocabulary.CLAUSES)}")
_ASIDE = re.compile(r"\([^()]*\)|,[^,]*, $")
_REFERS_BACK = re.compile(any_of(vocabulary.PRONOUNS))
_SUBJECT_AFTER = re.compile(rf"[ _的の-]?(?!reset to){_SUBJECT}")
_SUBJECT_BEFORE = re.compile(rf"{_SUBJECT} (?:(?:of|for|de|des|du|del|da)(?: la| my| the)? |(?<=[а-я] ))$")
_SAME_AS = re.compile(
    rf" ?(?:[-=]|{_IS}|as|als|como|comme)[ ,]*(?:(?:what i use (?:as|for) )?(?:the|my|our|her|his|their|a"
    r"|das|der|die|mein\w*|unser\w*|la|el|mi|le|mon|ma|o|minha|meu|мой|наш|user's)"
    r" (?:[\w'-]+ ){0,3}|[\u3040-\u9fff]{0,10}|(?<=as )|(?<=als ))"
)
_OPENS_WITH_VALUE = re.compile(
    rf"(?:^|(?<=[.,:] ))([{LETTER}]{{5,30}}) is (?:what i use (?:as|for) )?(?:my|our|the) (?:[\w-]+ ){{0,2}}$"
)
_ENDS_NAME = re.compile(rf"$|[.,!]| {any_of(vocabulary.FOR)}")
_IDENTIFIED = re.compile(rf"{any_of(vocabulary.IDENTIFIERS)}(?: number| no\.?)?(?: is|[:号]|番号は)? ?#?$")
_UNIT = re.compile(rf"\+? ?{any_of(vocabulary.UNITS)}")
_PLACE = re.compile(rf"{any_of(vocabulary.PLACES)}(?: the| my| our)? ?$")
_ENTERED = re.compile(rf"(?:^|[,;:(.-]|{any_of(vocabulary.ENTERING)})[ \"']*$")
_ROMANCE = ("contrase", "clave", "mot", "mdp", "senha", "palavra")
_VERBS = ("to ", "opens", "gets", "lets", "unlocks", "disarms")
_TRAILER = re.compile(f" {any_of(vocabulary.TRAILERS)}")
# Not "easy to say" or "para ficar", which lead to a verb.
_CHANGED_TO = re.compile(r"(?<!easy)(?<!hard)(?<!ier)(?<!der)(?<!ble) to | (?:auf|на) ")
_CHANGED_TO_ROMANCE = re.compile(r" (?:a|en|por|para) (?!\w+[aei]r )")
_COUNT = re.compile(any_of(vocabulary.NUMBER_WORDS))
_YEAR = re.compile(r"(?:19|20)\d\d")
_PARAGRAPH_END = re.compile(r"\n\s*\n")
_STRING = re.compile(
    rf"""(?<![a-z0-9])(?P<quote>["'`])(?P<quoted>(?:(?!(?P=quote))[^\n]){{3,80}})(?P=quote)(?![a-z0-9])
      | [#*]?\d{{1,6}}(?:[ -]\d{{1,6}}){{1,11}}[#*]?(?![\w:/-]|\.\d)
      | [^\s{CJK}"'`:=(),;。][^\s{CJK}",;。]{{0,{LONGEST_VALUE}}}
    """,
    re.VERBOSE,
)
_REST_OF_STRING = re.compile(r"[!#-~]*")
_PLAIN_WORD = re.compile(f"[{LETTER}']+")
_CLAUSE = re.compile(
    rf"[^\n,;。(\"?]{{0,100}}?(?=[\n,;。(\"?]|[.!]+(?:\s|$)|$|です|だよ| - | {any_of(vocabulary.CLAUSES)} "
    r"| (?:btw|lol|now|if|all|with no|no spaces|as of|for now|by the way)\b)"
)


class Link(Enum):
    STATED = auto()  # "the password for the router is X", "X is my password"
    BESIDE = auto()  # "password X"
    LOOSE = auto()  # only nearby


@dataclass(frozen=True)
class SecretCandidate:
    value: str
    span: Span
    link: Link
    quoted: bool
    lead: str  # the text just before the value

    @property
    def is_place(self) -> bool:
        return bool(_PLACE.search(self.lead))

    @property
    def is_entered(self) -> bool:
        """Whether the value is put forward, as in "use X" or "..., X"."""
        return self.link is not Link.LOOSE or bool(_ENTERED.search(self.lead))

    @property
    def is_free_number(self) -> bool:
        """Whether nothing marks the value as a year or an address."""
        return self.link is not Link.LOOSE or not (self.is_place or _YEAR.fullmatch(self.value))


class Label:
    def __init__(self, text: FoldedText, start: int, end: int, limit: int) -> None:
        self.text, self.start, self.end = text, start, end
        self.word = text.lowered[start:end]
        self.rest = _PARAGRAPH_END.split(text.lowered[end : min(limit, end + REACH)], maxsplit=1)[0]

    @cached_property
    def is_subject(self) -> bool:
        """Whether the label is part of a longer name, such as "password manager"."""
        return bool(_SUBJECT_AFTER.match(self.rest) or _SUBJECT_BEFORE.search(self.text.before(self.start, 28)))

    def is_near(self, pattern: re.Pattern[str], reach: int) -> bool:
        """Whether the pattern starts or ends within reach of the label."""
        return any(
            match.end() > self.start - reach and match.start() < self.end + reach
            for match in pattern.finditer(self.text.lowered, max(0, self.start - reach - 16), self.end + reach + 16)
        )

    def follows(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.search(self.text.before(self.start, 40)))

    def candidates(self) -> Iterator[SecretCandidate]:
        """The strings after the label and then before it, apart from plain words and known identifiers."""
        for span, quoted in self._strings(self.end, self.end + len(self.rest)):
            gap = self.text.lowered[self.end : span[0]]
            found = self._candidate(span, quoted, self._link_after(gap))
            if found.is_entered or ". " not in gap:
                yield found
        for span, quoted in self._strings(self._start_of_lead(), self.start):
            gap = self.text.lowered[span[1] + quoted : self.start]
            # What comes right before a label names its owner: "the Fritz7590 password".
            if (gap.strip() or self.word.startswith(_VERBS)) and ". " not in gap:
                stated = not self.is_subject and _SAME_AS.fullmatch(gap)
                yield self._candidate(span, quoted, Link.STATED if stated else Link.LOOSE)

    def stated_words(self, fewest: int = 1) -> Span | None:
        """Plain words given as the value, as in "the password is correct horse battery"."""
        statement = _STATEMENT.search(self.rest)
        if statement and _PURPOSE.match(_ASIDE.sub("", self.rest[: statement.start()])):
            start = statement.end()
        elif change := (_CHANGED_TO_ROMANCE if self.word.startswith(_ROMANCE) else _CHANGED_TO).search(self.rest):
            start = change.end()
        else:
            return None
        if self._link_after(self.rest[:start]) is not Link.STATED or self.word == "passwords":
            return None
        span = self.clause_at(self.end + start)
        words = self.text.cased[slice(*span)].split()
        if len(words) < fewest or span[1] - span[0] < 3 or values.is_placeholder(" ".join(words)):
            return None
        return self._as_value(span, words) or (self._before_trailer(span) if fewest == 1 else None)

    def _as_value(self, span: Span, words: list[str]) -> Span | None:
        """The part of a clause that is a value, or None if the clause only describes one."""
        ordinary = [values.is_ordinary(word) or values.is_known_form(word) or word[0].isdigit() for word in words]
        if len(words) > 2 and not any(lower(word) in values.SMALL or word.isdigit() for word in words):
            return span if sum(ordinary) <= len(words) // 2 else None
        if len(words) <= 2 and not ordinary[0] and (not ordinary[-1] or words[-1].isdigit()):
            return span
        if self.word.endswith("phrase") and len(words) > 3 and not (self.word != "passphrase" and ordinary[1]):
            counted = _COUNT.fullmatch(words[0]) and not ordinary[1] and not _UNIT.search(lower(" ".join(words)))
            announced = self.rest.startswith((":", " -", " =")) and lower(words[0]) in ("the", "my", "a")
            return span if announced or words[0].lower() == "i" or counted or not ordinary[0] else None
        return None

    def _before_trailer(self, span: Span) -> Span | None:
        """The value in "sunflower until Friday": what is left of a clause without its when, where or why."""
        trailer = _TRAILER.search(self.text.lowered, *span)
        if not trailer or trailer.start() - span[0] < 5:
            return None
        head = span[0], trailer.start()
        return self._as_value(head, self.text.cased[slice(*head)].split())

    def word_before(self) -> Span | None:
        """A plain word that opens the sentence as the value: "sunshine is my password"."""
        opening = _OPENS_WITH_VALUE.search(self.text.lowered, max(0, self.start - 70), self.start)
        if opening and _ENDS_NAME.match(self.rest) and not values.is_ordinary(opening[1]):
            return opening.span(1)
        return None

    def clause_at(self, start: int) -> Span:
        clause = _CLAUSE.match(self.text.lowered, start)
        return start, start + len(clause[0].rstrip()) if clause else start

    def _start_of_lead(self) -> int:
        lead = self.text.before(self.start, 70)
        whole_words = lead.find(" ") + 1 if self.start > 70 else 0
        return self.start - len(lead) + max(whole_words, lead.rfind("\n") + 1)

    def _strings(self, start: int, stop: int) -> Iterator[tuple[Span, bool]]:
        lowered = self.text.lowered
        for match in _STRING.finditer(lowered, start, stop + LONGEST_VALUE):
            if match.start() >= stop:
                break
            if match["quoted"]:
                yield match.span("quoted"), True
                continue
            value = match[0].rstrip(".:?)'`")
            begin, end = match.start(), match.start() + len(value)
            if len(value) < 3 or (len(value) < 14 and _PLAIN_WORD.fullmatch(value)):
                continue
            if begin == self.end and value[0] in "-_/@":  # the label's own word goes on
                continue
            if value.isdigit() and _UNIT.match(lowered, end):
                continue
            if not _IDENTIFIED.search(lowered[max(start, begin - 24) : begin]) or self._is_purpose(begin):
                yield (begin, end), False

    def _is_purpose(self, position: int) -> bool:
        """Whether a word such as "room" says what the secret is for: "the code for the server room is 4821"."""
        gap = self.text.lowered[self.end : position]
        return bool(gap and _PURPOSE.match(gap)) and self._link_after(gap) is Link.STATED

    def _candidate(self, span: Span, quoted: bool, link: Link) -> SecretCandidate:
        start, end = span
        value = self.text.cased[start:end]
        if len(value) >= LONGEST_VALUE - 1 and link is not Link.LOOSE and values.is_key(value, 8):
            end = rest.end() if (rest := _REST_OF_STRING.match(self.text.cased, end)) else end
        return SecretCandidate(value, (start, end), link, quoted, self.text.before(start, 14))

    def _link_after(self, gap: str) -> Link:
        if self.is_subject:
            return Link.LOOSE
        gap = gap.rstrip("\"'`")
        if _NOTHING.fullmatch(gap):
            return Link.BESIDE
        statement = _ENDS_STATEMENT.search(gap)
        if not statement:
            changed = _ENDS_CHANGE.search(gap) and (
                gap == "を" or _CHANGE.search(self.text.before(self.start, 40) + self.rest)
            )
            return Link.STATED if changed else Link.LOOSE
        clauses = _NEW_CLAUSE.split(_ASIDE.sub("", gap[: statement.start()]).rstrip(" ,"))
        if len(clauses) > 1 and not _REFERS_BACK.search(clauses[-1] + statement[0]):
            return Link.LOOSE
        return Link.STATED
