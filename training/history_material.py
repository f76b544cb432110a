"""Made-up chats with an assistant: requests of about 150 characters, and Markdown answers of about 1,200."""

import random
from collections.abc import Iterator
from itertools import accumulate

from training.material import DAYS, PEOPLE, PLACES, THINGS, TIES

NOUNS = """
    plan budget schedule draft route tool method result example detail option step list habit session lesson club
    kit manual report table chart record sample pattern surface frame handle joint layer edge corner batch recipe
    timer sensor cable filter server query folder template outline chapter summary agenda deadline ticket invoice
    venue station harbour market museum garden workshop library season weather morning weekend beginner teacher
    mistake routine technique material supplier shelf window bench notebook camera lens engine pump valve brush
    """.split()
VERBS = """
    check adjust compare measure replace clean prepare review simplify test label store sort repeat shorten extend
    move choose sketch record borrow book pack tighten rinse balance combine split update rename copy share trim
    """.split()
ADJECTIVES = """
    small steady simple spare rough final early quiet cheap sturdy light narrow fresh dry warm slow regular clear
    flexible local basic detailed reliable portable smooth uneven optional separate familiar seasonal compact
    """.split()
REQUESTS = [
    "Can you help me {verb} the {adjective} {noun} for {thing} before I go to {place}?",
    "What is the best way to {verb} a {noun} when the {rare} is too {adjective}?",
    "My {tie} {person} suggested a {adjective} {noun} for {thing}.",
    "I tried to {verb} the {rare} {noun} on {day}, but the {noun} was still {adjective}.",
    "Please explain how {rare} differs from {rare}, with one {adjective} {noun}.",
]
STATEMENTS = [
    "For {thing}, it helps to {verb} the {adjective} {noun} before you {verb} the {noun}.",
    "A {adjective} {noun} is usually easier to {verb} than a {rare} {noun}, especially in {place}.",
    "If the {rare} seems {adjective}, {verb} the {noun} and then {verb} each {noun} in turn.",
    "Most people {verb} the {noun} about {number} times, which keeps the {rare} {adjective}.",
    "The {rare} {noun} matters because it decides how {adjective} the {noun} will be.",
    "You could also ask {person} to {verb} the {noun} on {day}.",
]
HEADING = "## How to {verb} the {adjective} {noun}"
CODE = "def {verb}_{noun}({rare}, limit={number}):\n    return [{noun} for item in {rare} if item.{adjective}]"

# Invented words with a long tail stand for the names and jargon of real chats.
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtv" for vowel in "aio"]
_RARE = [first + second + third for third in _SYLLABLES for second in _SYLLABLES for first in _SYLLABLES]
_RARE_SHARES = list(accumulate(1 / rank for rank in range(10, len(_RARE) + 10)))
_LISTS = {"noun": NOUNS, "verb": VERBS, "adjective": ADJECTIVES, "person": PEOPLE, "tie": TIES, "day": DAYS}


class _Chat:
    """Fills patterns with fresh words, around one subject and one place."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.subject = {"thing": chance.choice(THINGS), "place": chance.choice(PLACES)}

    def __getitem__(self, name: str) -> str:
        if name == "rare":
            return self.chance.choices(_RARE, cum_weights=_RARE_SHARES)[0]
        if name == "number":
            return str(self.chance.randint(2, 60))
        return self.subject.get(name) or self.chance.choice(_LISTS[name])

    def sentences(self, patterns: list[str], fewest: int, most: int) -> list[str]:
        chosen = self.chance.choices(patterns, k=self.chance.randint(fewest, most))
        return [pattern.format_map(self) for pattern in chosen]

    def request(self) -> str:
        return " ".join(self.sentences(REQUESTS, 1, 3))

    def answer(self) -> str:
        length = self.chance.gammavariate(3, 350)
        blocks = [self.paragraph()]
        while sum(map(len, blocks)) < length:
            blocks.append(self.chance.choices([self.paragraph, self.steps, self.code], [5, 3, 1])[0]())
        return "\n\n".join(blocks)

    def paragraph(self) -> str:
        return " ".join(self.sentences(STATEMENTS, 2, 4))

    def steps(self) -> str:
        items = [f"- **{self['noun'].title()}:** {sentence}" for sentence in self.sentences(STATEMENTS, 2, 5)]
        return "\n".join([HEADING.format_map(self), "", *items])

    def code(self) -> str:
        return "\n".join(["```python", *self.sentences([CODE], 1, 3), "```"])


def messages(count: int, seed: int = 1) -> Iterator[tuple[str, str]]:
    """Roles and texts, the person and the assistant in turn. The subject changes every twenty messages."""
    chance = random.Random(seed)
    for number in range(count):
        if number % 20 == 0:
            chat = _Chat(chance)
        yield ("assistant", chat.answer()) if number % 2 else ("user", chat.request())
