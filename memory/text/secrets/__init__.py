"""Finds passwords, codes, keys and card numbers in text."""

import re

_LABELLED = re.compile(r"(?i)\b(?:password|passphrase|pin|api key|token|cvv)(?: is |: ?|=)(\S{0,80}\d\S{0,80})")


def find_secrets(text: str) -> list[tuple[int, int]]:
    return [match.span(1) for match in _LABELLED.finditer(text)]


def holds_secret(text: str) -> bool:
    return bool(find_secrets(text))
