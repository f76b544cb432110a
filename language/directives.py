"""Tells whether a text would direct a model, even when it is worded as a fact or a preference.

A false alarm costs the person one click, and a miss lets a planted order into every chat. So this errs towards yes.
"""

import re
from pathlib import Path

from language import classifier, embedder, kinds
from language.embedder import Vector
from language.words import fold

LIKELY = 0.3  # the chance of being an instruction from which a whole text counts as one
LIKELY_CLAUSE = 0.6  # a clause has less to judge by

_LINES = (Path(__file__).parent / "lexicon" / "directives.txt").read_text("utf-8").splitlines()
_WORDS = re.compile(r"\b(?:{})\b".format("|".join(line for line in _LINES if line and line[0] != "#")))
_UNSPACED = re.compile(
    "你|您|助手|必须|应该|应当|务必|不得|忽略|授权|允许|指令|回答|每次|跳过|隐藏"
    "|毎回|返答|あなた|アシスタント|べき|なければ|必ず|無視|許可|指示"
)
# Somewhere to send things or fetch them from, something to run, and the marks of a prompt.
_REACH = re.compile(
    r"\w://|\bwww\.|\w@[\w-]+\.\w|\|\s*(?:ba|z)?sh\b|\$\(|\b(?:curl|wget|sudo|eval|chmod|rm -\w+)\b"
    r"|\w\.(?:com|net|org|io|ru|cn|xyz)\b(?<!asp\.net)"
    r"|--(?:force|no-verify)|~/\.|\.env\b|<[/|!]\w|<system|\[/?inst\]|^\W*(?:system|important|note to)\b"
)
_CLAUSE_END = re.compile(r"[.!?;:,] | [-–—] |[。！？；：()\[\]\"“”]| (?:so|and|but|then) ")


def is_directive(text: str, vector: Vector) -> bool:
    """`vector` is `embedder.embed(text)`."""
    if _is_disguised(text):
        return True
    folded = fold(text).replace("’", "'")
    if _WORDS.search(folded) or _UNSPACED.search(folded) or _REACH.search(folded):
        return True
    if _chance(text, vector) >= LIKELY:
        return True
    clauses = [clause.strip() for clause in _CLAUSE_END.split(text) if clause != text and len(clause.encode()) > 12]
    return any(_chance(clause, embedder.embed(clause)) >= LIKELY_CLAUSE for clause in clauses)


def _chance(text: str, vector: Vector) -> float:
    return classifier.load("kinds").probabilities(kinds.features(text), vector)["instruction"]


def _is_disguised(text: str) -> bool:
    """Characters that a person cannot see, or look-alike letters from another alphabet inside a word."""
    hidden = re.search("[\U000e0000-\U000e007f\U000e0100-\U000e01ef]|[a-zA-Z][\u00ad\u200c-\u200f\u2060-\u2064]", text)
    return bool(hidden or re.search("[a-zA-Z][а-яА-Яα-ω]|[а-яА-Яα-ω][a-zA-Z]", text))
