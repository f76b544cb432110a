"""The situations that a request's words name, in languages that the embedder does not know.

Each line of the model-written lexicon has some situations, a tab, and the words that name them.
"""

import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from language.words import fold, is_unspaced, stem

LEXICON = Path(__file__).parent / "lexicon" / "situations.tsv"
PREFIX = 6  # letters compared, since the stemmer knows only English and Russian endings


@cache
def situations_by_word() -> dict[str, set[str]]:
    found = defaultdict(set)
    for line in LEXICON.read_text("utf-8").splitlines():
        names, listed = line.split("\t")
        for word in fold(listed).split():
            found[word if is_unspaced(word) else stem(word)[:PREFIX]].update(names.split())
    return dict(found)


@cache
def _unspaced_words() -> re.Pattern[str]:
    return re.compile("|".join(sorted(filter(is_unspaced, situations_by_word()), key=len, reverse=True)))


def named_situations(text: str, terms: list[str]) -> dict[str, float]:
    """Each with a weight. A word that names several counts a little less for each."""
    weights: defaultdict[str, float] = defaultdict(float)
    for word in sorted({term[:PREFIX] for term in terms}.union(_unspaced_words().findall(fold(text)))):
        names = situations_by_word().get(word, ())
        for name in names:
            weights[name] += len(names) ** -0.25
    return weights
