"""Scores the same-subject check on its model-labelled examples. It works by rule, so there is nothing to fit.

The rules were written against `train*.tsv` and the stores; `test*.tsv` is only ever scored.
"""

from collections import defaultdict
from functools import cache
from itertools import permutations
from statistics import mean

from language.embedder import embed
from language.subject import Relation, relate
from training.fitting import EXAMPLES, read

STORES = EXAMPLES / "pairs" / "stores"
FIGURES = {
    Relation.DISTINCT: "look-alikes both kept",
    Relation.RESTATES: "rewordings merged",
    Relation.OVERTURNS: "replacements applied",
}

_vector = cache(embed)


def judge(old: str, new: str) -> Relation:
    return relate(old, new, float(_vector(old) @ _vector(new)))


def outcomes(half: str) -> dict[Relation, list[bool]]:
    """For each pair of each label, whether the right number of notes is left."""
    right = defaultdict(list)
    for label, old, new in read("pairs", half):
        right[Relation(label)].append((judge(old, new) is Relation.DISTINCT) == (label == Relation.DISTINCT))
    return right


def false_merges(notes: list[str]) -> list[tuple[str, str]]:
    """The pairs that would become one, among notes that are all distinct."""
    return [(old, new) for old, new in permutations(notes, 2) if judge(old, new) is not Relation.DISTINCT]


def stores() -> dict[str, list[str]]:
    return {path.stem: path.read_text(encoding="utf-8").splitlines() for path in sorted(STORES.glob("*.txt"))}


def main() -> None:
    right = outcomes("test")
    for relation, figure in FIGURES.items():
        print(f"{figure}: {mean(right[relation]):.2f} of {len(right[relation])}")
    for name, notes in stores().items():
        print(f"false merges among the {len(notes)} notes of {name}: {len(false_merges(notes))}")


if __name__ == "__main__":
    main()
