"""Scores the secret finder. It is made of rules, so nothing is fitted: they were shaped on the train half.

The examples are model-written and model-labelled, and every value in them is invented. A `¦` splits a value that a
secret scanner would otherwise report, and is dropped on reading.
"""

from language.secrets import holds_secret
from training import fitting


def examples(half: str) -> list[tuple[str, bool]]:
    return [(text.replace("¦", ""), label == "secret") for label, text in fitting.read("secrets", half)]


def scores(half: str) -> tuple[float, float]:
    """The share of secrets caught, and the share of look-alikes refused."""
    refused: dict[bool, list[bool]] = {True: [], False: []}
    for text, secret in examples(half):
        refused[secret].append(holds_secret(text))
    return sum(refused[True]) / len(refused[True]), sum(refused[False]) / len(refused[False])


def main() -> None:
    for half in ("train", "test"):
        caught, falsely_refused = scores(half)
        print(f"secrets, {half}: caught {caught:.3f}, falsely refused {falsely_refused:.3f} of {len(examples(half))}")


if __name__ == "__main__":
    main()
