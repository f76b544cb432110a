"""Made-up notes and messages of the lengths that people write."""

import random

PEOPLE = (
    "Ada Bram Chloe Dev Elif Farid Greta Hugo Ines Jonas Kiko Lena Mateo Nora Omar Pia Quinn Rosa Sven Tara".split()
)
TIES = ["colleague", "neighbour", "cousin", "friend", "client", "tutor", "editor", "teammate"]
PLACES = "Lisbon Tallinn Osaka Quito Leeds Graz Perth Lyon Turku Cork Bergen Split Ghent Basel Austin".split()
THINGS = [
    *("sourdough baking", "trail running", "chess openings", "film photography", "jazz piano", "beekeeping"),
    *("lease drafting", "data pipelines", "pottery", "sailing", "bird watching", "furniture repair", "board games"),
    *("grant writing", "road cycling", "poetry", "garden design", "model trains", "tea tasting", "astronomy"),
]
DAYS = ["Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "Saturdays", "Sundays"]
NOTES = [
    "My {tie} {person} lives in {place} and is keen on {thing}",
    "I meet {person} on {day} for {thing} when I am in {place}",
    "{person} from {place} lent me a book about {thing}",
    "When I ask about {thing}, mention what {person} taught me in {place}",
    "I prefer the {place} club for {thing}, which {person} runs on {day}",
]
MESSAGES = [
    "What should I bring when I visit {person} in {place} next week?",
    "Can you suggest a good way to get better at {thing}?",
    "Write a short message to my {tie} about moving our {thing} meeting to {day}.",
    "I have a free afternoon in {place}. Any ideas for what to do there?",
    "Explain the basics of {thing} as you would to a complete beginner, with one example.",
]


def _fill(pattern: str, chance: random.Random) -> str:
    choices = {"person": PEOPLE, "tie": TIES, "place": PLACES, "thing": THINGS, "day": DAYS}
    return pattern.format(**{name: chance.choice(options) for name, options in choices.items()})


def notes(count: int, seed: int = 1) -> list[str]:
    chance = random.Random(seed)
    found: dict[str, None] = {}
    while len(found) < count:
        found[_fill(chance.choice(NOTES), chance)] = None
    return list(found)


def messages(count: int, seed: int = 2) -> list[str]:
    chance = random.Random(seed)
    return [_fill(chance.choice(MESSAGES), chance) for _ in range(count)]
