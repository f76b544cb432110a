"""Reads settings from the environment. A value that makes no sense stops the start, with what was expected."""

import ipaddress
import os
from typing import NoReturn
from urllib.parse import urlsplit


def refuse(name: str, expected: str) -> NoReturn:
    raise SystemExit(f"{name} should be {expected}. Nothing was changed.")  # the value may hold a password


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def items(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def whole(name: str, default: int, least: int = 0) -> int:
    value = text(name, str(default))
    if not value.isdecimal() or int(value) < least:
        refuse(name, f"a whole number, {least} or more")
    return int(value)


def choice(name: str, default: str, *others: str) -> str:
    value = text(name, default).lower()
    if value not in (default, *others):
        refuse(name, f"one of: {', '.join(sorted({default, *others}))}")
    return value


def url(name: str, example: str, *schemes: str) -> str:
    value = text(name)
    try:
        parts = urlsplit(value)
        fits = parts.scheme in schemes and parts.port != 0
    except ValueError:
        fits = False
    if value and not fits:
        refuse(name, f"an address such as {example}")
    return value


def origin(name: str) -> str:
    value = url(name, "https://memory.example.org", "http", "https").rstrip("/").lower()
    if value and not (urlsplit(value).hostname and value.partition("://")[2] == urlsplit(value).netloc):
        refuse(name, "an address with no path, such as https://memory.example.org")
    return value


def networks(name: str) -> list[str]:
    try:
        return [item if item == "*" else str(ipaddress.ip_network(item)) for item in items(name)]
    except ValueError:
        refuse(name, "addresses or networks with commas between them, such as 127.0.0.1,172.18.0.0/16")
