"""Finds the secrets and sensitive sentences that search must not find or show, and removes them from a text."""

import re
from collections.abc import Iterable
from itertools import pairwise

from language import embedder, sensitive
from language.embedder import Vector
from language.secrets import find_secrets
from search.engine.chunking import Span

MASK = "•••"
GAP = "…"
REPEATED_SECRETS = 50  # this many of a message's secrets are looked for again in the rest of it
SHORTEST_REPEAT = 6
MAX_EMBEDDINGS = 800  # after this many in one message, any sentence with a listed word is hidden

_PERSONAL = frozenset(("self", "kin", "mine"))
_SURROGATES = re.compile("[\ud800-\udfff]")


def well_formed(text: str) -> str:
    """Replace lone surrogates, which the tokenizers refuse. The length stays the same."""
    return _SURROGATES.sub("?", text)


def secret_spans(text: str) -> list[Span]:
    """Find the secrets, and every repeat of their values, even one that has no telling words around it."""
    spans = find_secrets(text)
    values = dict.fromkeys(text[start:end] for start, end in spans if end - start >= SHORTEST_REPEAT)
    for value in list(values)[:REPEATED_SECRETS]:
        at = text.find(value)
        while at >= 0:
            spans.append((at, at + len(value)))
            at = text.find(value, at + len(value))
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def blanked(text: str, secrets: list[Span]) -> str:
    """Overwrite each character of the secrets, so that offsets stay valid."""
    parts: list[str] = []
    at = 0
    for start, end in secrets:
        parts += text[at:start], "•" * (end - start)
        at = end
    return "".join(parts) + text[at:]


def redact(text: str, span: Span, hidden: Iterable[tuple[int, int, bool]]) -> str:
    """Return the span as one line. The `hidden` spans that are marked true are masked, and the others are cut."""
    parts: list[str] = []
    at, stop = span
    for start, end, secret in sorted(hidden):
        if start < stop and end > at:
            before = text[at:start]
            if secret or before.strip() or parts[-1:] != [GAP]:
                parts += before, MASK if secret else GAP
            at = end
    return " ".join(("".join(parts) + text[at:stop]).split())


class SensitiveFilter:
    """Judges the sentences of one message, with as few calls to the built-in model as it can."""

    def __init__(self) -> None:
        self._vectors: dict[str, Vector] = {}

    def embed(self, text: str) -> Vector:
        if text not in self._vectors:
            self._vectors[text] = embedder.embed(text)
        return self._vectors[text]

    def hides(self, sentence: str, passage: str | None = None) -> bool:
        """Tell whether the sentence is sensitive. `passage` is the text around it, if that is embedded anyway.

        Most sentences name no topic and no person. Those are embedded only if their passage looks sensitive.
        """
        reading = sensitive.read(sentence)
        if _is_said_of_the_person(reading):
            return True
        if len(self._vectors) >= MAX_EMBEDDINGS:
            return bool(reading.topics)
        if not reading.topics:
            if not (passage and reading.english):
                return False
            is_personal = any(span.roles & _PERSONAL for span in reading.spans)
            if not (is_personal or sensitive.sensitive_topic(sentence, self.embed(passage))):
                return False
        return sensitive.sensitive_topic(sentence, self.embed(sentence)) is not None


def _is_said_of_the_person(reading: sensitive.TaggedNote) -> bool:
    """An answer says "your criminal record", but the notes that the classifier was trained on say "my"."""
    owned = (span for before, span in pairwise(reading.spans) if before.text == "your")
    return any(role.endswith(" tells") for span in owned for role in span.roles)
