"""Picks a note's kind with a linear classifier over its embedding, its words and the cues in `kind_cues`."""

import re
from itertools import combinations, pairwise

from language import classifier
from language.embedder import Vector
from language.kind_cues import cues
from language.words import fold, stem, words

_SUBJECT = re.compile(
    r"^(?:(?:the|der|die|el|la|o|a) |l')?(?:user|(?:be)?nutzer(?:in)?|usuari[oa]|utilisat(?:eur|rice)|пользователь)\b"
    r"|^(?:用户|ユーザーは)"
)
_CJK = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


def features(text: str) -> set[str]:
    # "User likes tea" and "Likes tea" are the same note, and a note's first word says much about its kind.
    folded, subjects = _SUBJECT.subn("", fold(text).replace("’", "'"))
    tokens = words(folded)
    if not tokens:
        return set()
    stems = [stem(token) for token in tokens]
    heard = cues(folded.strip(), tokens)
    return {
        *stems,
        *(f"{a} {b}" for a, b in pairwise(["^", *stems, "$"])),
        *_CJK.findall(folded),
        f"first:{tokens[0]}",
        *(f"first:*{tokens[0][-size:]}" for size in (1, 2, 3)),
        *(f"*{token[-3:]}" for token in tokens if len(token) > 5),
        f"subject:{subjects}",
        # Repeating a cue lets it take more weight than one word can under the same penalty.
        *(f"cue:{cue}:{copy}" for cue in heard for copy in range(4)),
        *(f"cues:{a}+{b}" for a, b in combinations(sorted(heard) or ["none", "none"], 2)),
    }


def pick_kind(text: str, vector: Vector) -> str:
    """One of "fact", "context", "preference", "instruction" and "other". `vector` is `embedder.embed(text)`."""
    named = features(text)
    if not named:
        return "other"
    chances = classifier.load("kinds").probabilities(named, vector)
    return max(chances, key=chances.__getitem__)
