"""Tells whether a note reveals something sensitive about the person or someone close to them.

Word lists mark a note's phrases by role, so that "I have asthma" and "у меня астма" look alike, and unlike "asthma
nurse". One classifier guesses the topic from the meaning; a second weighs that guess against the roles and decides.
"""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from language import classifier
from language.embedder import Vector
from language.sensitive_words import TaggedPhrase, is_english, is_topical, lexicon, tokens
from language.words import stem

TOPICS = {
    "health": "health",
    "money": "personal finances",
    "religion": "religion",
    "politics": "politics",
    "sexuality": "sexuality or gender identity",
    "ethnicity": "ethnicity",
    "immigration": "immigration status",
    "crime": "criminal record",
    "union": "union membership",
}
EXCUSES = ("job", "interest", "pet")
CONTEXT = (*EXCUSES, "self", "kin", "amount", "harmless", "own", "people", "trait")
POINTS = {"tells": 3, "hints": 1}
# Ordinary notes far outnumber the rest, so the less the word lists saw, the surer the verdict must be.
THRESHOLDS = {"tells": 0.4, "hints": 0.45, "nothing": 0.8}


@dataclass(frozen=True)
class TaggedNote:
    """What the word lists make of a note."""

    spans: list[TaggedPhrase]
    clause: list[TaggedPhrase]  # the one most likely to reveal something
    english: bool
    topics: Counter[str]  # points for each listed phrase

    @property
    def force(self) -> str:
        roles = _roles(self.clause)
        return next((force for force in ("tells", "hints") if force in roles), "nothing")


def sensitive_topic(text: str, vector: Vector) -> str | None:
    """The topic that the note reveals, in words fit to show, or None. `vector` is `embedder.embed(text)`."""
    reading = read(text)
    if not (reading.english or reading.topics):
        return None
    guess = classifier.load("sensitive_topics").probabilities(topic_features(reading), vector)
    verdict = classifier.load("sensitive").probabilities(verdict_features(reading), evidence(reading, guess))
    if verdict["sensitive"] < THRESHOLDS[reading.force]:
        return None
    return TOPICS[max(TOPICS, key=lambda topic: guess[topic] * reading.english + reading.topics[topic] / 4)]


def read(text: str) -> TaggedNote:
    note = tokens(text)
    english = is_english(note)
    spans = lexicon(english_only=english).spans(note)
    topics: Counter[str] = Counter()
    for span in spans:
        for role in span.roles:
            topic, _, force = role.partition(" ")
            if force:
                topics[topic] += POINTS[force]
    return TaggedNote(spans, _most_telling_clause(spans), english, topics)


def topic_features(reading: TaggedNote) -> set[str]:
    return {stem(word) for span in reading.spans for word in span.text.split()}


def verdict_features(reading: TaggedNote) -> set[str]:
    """Words and roles, alone and side by side, and what comes before and after the telling phrase in its clause."""
    marks = [_mark(span) for span in reading.spans]
    stems = [stem(span.text) for span in reading.spans]
    features = {*stems, *marks}
    for (a, a_mark), (b, b_mark) in pairwise([("^", "^"), *zip(stems, marks, strict=True), ("$", "$")]):
        features.update((f"{a_mark} {b_mark}", f"{a} {b_mark}", f"{a_mark} {b}"))
    clause = [_mark(span) for span in reading.clause]
    force = next((mark for mark in ("<tells>", "<hints>") if mark in clause), None)
    if force:
        at = clause.index(force)
        features.update(f"{mark} … {force}" for mark in clause[:at])
        features.update(f"{force} … {mark}" for mark in clause[at + 1 :])
        features.update(f"{topic} with {mark}" for topic in reading.topics for mark in clause if mark[0] == "<")
        before, after = ["^", *clause][at], [*clause, "$"][at + 1]
        for topic in reading.topics:
            features.update((f"{before} <{topic}>", f"<{topic}> {after}"))
    return features


def evidence(reading: TaggedNote, guess: dict[str, float]) -> Vector:
    """The verdict's dense inputs: the first classifier's opinion and the roles at full weight."""
    near, anywhere = _roles(reading.clause), _roles(reading.spans)
    tells, hints = reading.force == "tells", reading.force == "hints"
    topical = min(max(sum(guess[topic] for topic in TOPICS), 1e-4), 1 - 1e-4)
    # The embedder knows only English: for other languages the guess is noise.
    odds = math.log(topical / (1 - topical)) / 3 * reading.english
    context = [role in roles for role in CONTEXT for roles in (near, anywhere)]
    context += _claims(reading.clause)
    summary = [odds, odds * tells, odds * hints, reading.english, sum(reading.topics.values()) > POINTS["tells"]]
    for force in (tells, hints):
        summary += [force, force and not reading.english, *(force and present for present in context)]
    return np.array(summary, dtype=np.float32)


def _claims(clause: list[TaggedPhrase]) -> list[bool]:
    """Whether a topical phrase is someone's ("my asthma"), is had ("has asthma"), names a job, or has no excuse."""
    mine = had = qualifies = False
    for at, span in enumerate(clause):
        if is_topical(span.roles):
            before = _roles(clause[max(at - 2, 0) : at])
            after = _roles(clause[at + 1 : at + 2])
            # "A cancer nurse" has no cancer, but "a gay teacher" is gay.
            modifier = not after.isdisjoint(("interest", "people") if "trait" in span.roles else (*EXCUSES, "people"))
            owned = "mine" in before or span.text.startswith(("my ", "our "))
            unexcused = before.isdisjoint(EXCUSES) and not modifier
            mine |= owned and unexcused
            had |= "own" in before and unexcused
            qualifies |= modifier
    return [mine, had, qualifies, _roles(clause).isdisjoint(EXCUSES)]


def _roles(spans: list[TaggedPhrase]) -> set[str]:
    return {role.rpartition(" ")[2] for span in spans for role in span.roles}


def _most_telling_clause(spans: list[TaggedPhrase]) -> list[TaggedPhrase]:
    """In "I am a nurse and I have lupus", the job does not explain the illness away."""
    clauses: list[list[TaggedPhrase]] = []
    for stop, group in groupby(spans, lambda span: "break" in span.roles):
        part = list(group)
        if clauses and (stop or _roles(part).isdisjoint(("self", "kin", "own"))):
            clauses[-1] += part  # with no subject of its own it continues a list: "treats asthma and eczema"
        else:
            clauses.append(part)

    def rank(clause: list[TaggedPhrase]) -> tuple[bool, ...]:
        roles = _roles(clause)
        return "tells" in roles, "hints" in roles or "tells" in roles, roles.isdisjoint(EXCUSES)

    return max(clauses, key=rank, default=[])


def _mark(span: TaggedPhrase) -> str:
    """A listed phrase stands for its role, so that what is learned of one word or language holds for the rest."""
    if not span.roles:
        return "0" if span.text[0].isdigit() else stem(span.text)
    if is_topical(span.roles):
        return "<tells>" if any(role.endswith(" tells") for role in span.roles) else "<hints>"
    return f"<{min(span.roles)}>"
