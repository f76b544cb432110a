"""Says how likely a candidate is to be a lasting fact. `training/learner.py` fits the weights."""

import re

import numpy as np

from language import classifier, embedder
from language.extraction.candidates import NoteCandidate
from language.extraction.language import listed, rewritten
from language.words import STOP_WORDS, fold

WEIGHTS = "learner"
DURABLE, NOT_DURABLE = "durable", "not"

# These lists have the same names in every language, so that what is fitted on one helps the others.
_LASTING = ("identity", "kin", "trade", "calling", "habit", "taste", "change", "standing", "convention", "style")
_CUES = (*_LASTING, "passing", "task", "vague", "other", "unsettled")
_WORD = re.compile(r"\w+")
_NAME = re.compile(r"(?<=\w )(?!I\b)[A-ZА-Я]")


def durability(candidate: NoteCandidate) -> float:
    return classifier.load(WEIGHTS).probabilities(features(candidate), vector(candidate))[DURABLE]


def features(candidate: NoteCandidate) -> set[str]:
    code = candidate.language
    text = rewritten(candidate.text, code, "spelled_out")
    cues = [name for name in _CUES if listed(code, name).search(text)] or ["none"]
    marks = {*cues, candidate.form, *(f"{candidate.form} {cue}" for cue in cues)}
    marks |= {f"{first} {second}" for first in cues for second in cues if first < second}
    marks.add(f"length {min(len(text) // 12, 6)}")
    if code != "de" and _NAME.search(text):
        marks.add("name")
    if listed(code, "reason").search(candidate.link):
        marks.add("reason")
    # Each mark comes several times, which lets it outweigh single words under the same penalty.
    repeated = {f"{copy}#{mark}" for mark in marks for copy in range(2)}
    foreign = {f"foreign{copy}#{cue}" for cue in cues for copy in range(4) if code != "en"}
    return classifier.word_features(text) | _outline(text) | repeated | foreign


def _outline(text: str) -> set[str]:
    """Runs of the clause's grammar, "i am a X", which carry over to jobs and places that no example names."""
    shapes = ["^", *map(_shape, _WORD.findall(text)), "$"]
    runs = {"~" + " ".join(shapes[at : at + 3]) for at in range(len(shapes) - 2)}
    return runs | {"~" + " ".join(shapes[:4]), "~" + " ".join(shapes[:5])}


def _shape(word: str) -> str:
    if fold(word) in STOP_WORDS:
        return fold(word)
    if word[0].isdigit():
        return "9"
    return "N" if word[0].isupper() else "X" + next((end for end in ("ing", "ed", "s") if word.endswith(end)), "")


def vector(candidate: NoteCandidate) -> embedder.Vector:
    """The embedding model reads English alone."""
    if candidate.language != "en":
        return np.zeros(embedder.DIMENSIONS, dtype=np.float32)
    return embedder.embed(candidate.text)
