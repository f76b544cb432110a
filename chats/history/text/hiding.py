"""Decides what of a text must not be found or shown, and writes the text without it."""

import re
from collections.abc import Callable, Iterable

from chats.history.text.splitting import Span
from memory.text import sensitive
from memory.text.embedder import Vector
from memory.text.secrets import find_secrets

MASK = "•••"
GAP = "…"
REPEATED_SECRETS = 50  # how many of a message's secrets are looked for again in the rest of it
SHORTEST_REPEAT = 6

_PERSONAL = frozenset(("self", "kin", "mine"))
_SURROGATES = re.compile("[\ud800-\udfff]")


def well_formed(text: str) -> str:
    """The text with no half characters, which the tokenizers refuse. Its length is the same."""
    return _SURROGATES.sub("?", text)


def secret_spans(text: str) -> list[Span]:
    """Where the secrets are, including a value that comes up again with nothing around it to give it away."""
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
    """The text with each character of a secret overwritten, so that offsets still hold."""
    parts: list[str] = []
    at = 0
    for start, end in secrets:
        parts += text[at:start], "•" * (end - start)
        at = end
    return "".join(parts) + text[at:]


def without(text: str, span: Span, hidden: Iterable[tuple[int, int, bool]]) -> str:
    """A part of the text on one line. `hidden` gives the spans to mask, marked true, and the spans to leave out."""
    parts: list[str] = []
    at, stop = span
    for start, end, secret in sorted(hidden):
        if start < stop and end > at:
            before = text[at:start]
            if secret or before.strip() or parts[-1:] != [GAP]:
                parts += before, MASK if secret else GAP
            at = end
    return " ".join(("".join(parts) + text[at:stop]).split())


def is_sensitive(sentence: str, embed: Callable[[str], Vector], passage: str | None = None) -> bool:
    """The guard's verdict. `embed` is the built-in model, and `passage` the text around, which is embedded anyway.

    Most sentences name no topic and no person. Those get a vector of their own only if the passage's raises a doubt.
    """
    reading = sensitive.read(sentence)
    if not (reading.english or reading.topics):
        return False
    suspect = reading.topics or any(span.roles & _PERSONAL for span in reading.spans)
    if passage and not suspect and not sensitive.sensitive_topic(sentence, embed(passage)):
        return False
    return sensitive.sensitive_topic(sentence, embed(sentence)) is not None


def might_be_sensitive(sentence: str) -> bool:
    """A cautious verdict from the word lists alone, for when there is no time to embed."""
    return bool(sensitive.read(sentence).topics)
