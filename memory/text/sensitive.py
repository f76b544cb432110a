"""Tells whether a note reveals something sensitive about the person or someone close to them.

Word lists mark a note's phrases by role, so that "I have asthma" and "у меня астма" look alike, and unlike "asthma
nurse". One classifier guesses the topic from the meaning; a second weighs that guess against the roles and decides.
"""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from memory.text import classifier
from memory.text.embedder import Vector
from memory.text.sensitive_words import Span, is_english, is_topical, lexicon, tokens
from memory.text.words import stem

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
THRESHOLD = 0.5
# With no listed phrase to go on, a refusal rests on the embedding alone, and ordinary notes are far the more common.
THRESHOLD_UNLISTED = 0.7


@dataclass(frozen=True)
class Reading:
    """What the word lists make of a note."""

    spans: list[Span]
    english: bool
    topics: Counter[str]

    def meaning(self, vector: Vector) -> Vector:
        # The embedder knows only English: for other languages its vector is noise.
        return vector if self.english else np.zeros_like(vector)


def sensitive_topic(text: str, vector: Vector) -> str | None:
    """The topic that the note reveals, in words fit to show, or None. `vector` is `embedder.embed(text)`."""
    reading = read(text)
    if not (reading.english or reading.topics):
        return None
    guess = classifier.load("sensitive_topics").probabilities(topic_features(reading), reading.meaning(vector))
    verdict = classifier.load("sensitive").probabilities(verdict_features(reading), evidence(reading, vector, guess))
    if verdict["sensitive"] < (THRESHOLD if reading.topics else THRESHOLD_UNLISTED):
        return None
    return TOPICS[max(TOPICS, key=lambda topic: guess[topic] + reading.topics[topic] / 4)]


def read(text: str) -> Reading:
    note = tokens(text)
    english = is_english(note)
    spans = lexicon(english_only=english).spans(note)
    topics: Counter[str] = Counter()
    for span in spans:
        for role in span.roles:
            topic, _, force = role.partition(" ")
            if force:
                topics[topic] += 3 if force == "tells" else 1
    return Reading(spans, english, topics)


def topic_features(reading: Reading) -> set[str]:
    features = {f"<{role}>" for span in reading.spans for role in span.roles}
    return features | {stem(word) for span in reading.spans for word in span.text.split()}


def verdict_features(reading: Reading) -> set[str]:
    """Words and roles, alone and side by side, and the roles that come before and after the telling phrase."""
    marks = [_mark(span) for span in reading.spans]
    stems = [stem(span.text) for span in reading.spans]
    features = {*stems, *marks}
    for (a, a_mark), (b, b_mark) in pairwise([("^", "^"), *zip(stems, marks, strict=True), ("$", "$")]):
        features.update((f"{a_mark} {b_mark}", f"{a} {b_mark}", f"{a_mark} {b}"))
    force = next((mark for mark in ("<tells>", "<hints>") if mark in marks), None)
    if force:
        at = marks.index(force)
        features.update(f"{mark} … {force}" for mark in marks[:at])
        features.update(f"{force} … {mark}" for mark in marks[at + 1 :])
        context = {mark for mark in marks if mark[0] == "<"}
        features.update(f"{topic} with {mark}" for topic in reading.topics for mark in context)
    return features


def evidence(reading: Reading, vector: Vector, guess: dict[str, float]) -> Vector:
    """The verdict's dense inputs: the meaning, the first classifier's opinion and the roles at full weight."""
    roles = {role.rpartition(" ")[2] for span in reading.spans for role in span.roles}
    topical = min(max(sum(guess[topic] for topic in TOPICS), 1e-4), 1 - 1e-4)
    odds = math.log(topical / (1 - topical)) / 4
    tells, hints = "tells" in roles, "hints" in roles and "tells" not in roles
    context = [role in roles for role in ("job", "interest", "pet", "self", "kin", "amount", "harmless", "own")]
    summary = [odds * reading.english, odds * (not reading.english), reading.english, tells, hints]
    summary += [tells and not reading.english, hints and not reading.english]
    summary += [present and tells for present in context] + [present and hints for present in context]
    return np.concatenate([reading.meaning(vector), np.array(summary, dtype=np.float32)])


def _mark(span: Span) -> str:
    if not span.roles:
        return "0" if span.text[0].isdigit() else stem(span.text)
    if is_topical(span.roles):
        return "<tells>" if any(role.endswith(" tells") for role in span.roles) else "<hints>"
    return f"<{min(span.roles)}>"
