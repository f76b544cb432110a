"""Reads settings from the environment. An invalid value stops the start with a message that says what was expected."""

import ipaddress
import os
from typing import NoReturn
from urllib.parse import parse_qsl, urlencode, urlsplit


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


def redis_url(name: str) -> str:
    """A rediss:// URL gets explicit TLS options, because Celery verifies nothing without them.

    Celery and redis-py accept different spellings of the values, so each is rewritten to one that both understand.
    """
    value = url(name, "redis://HOST:6379/0", "redis", "rediss")
    parts = urlsplit(value)
    if parts.scheme != "rediss":
        return value
    options = dict(parse_qsl(parts.query))
    certificate = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if certificate not in ("required", "optional", "none"):
        refuse(f"ssl_cert_reqs in {name}", "one of: none, optional, required")
    skips_host_name = options.get("ssl_check_hostname", "").lower() in ("false", "f", "no", "n", "0")
    options["ssl_cert_reqs"] = certificate
    options["ssl_check_hostname"] = "false" if skips_host_name or certificate == "none" else "true"
    return parts._replace(query=urlencode(options)).geturl()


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
