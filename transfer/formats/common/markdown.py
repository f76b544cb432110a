"""Parses and escapes Markdown for the formats that are written in it."""

import re
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from transfer.formats.common import json_values, lines

_BLOCKS = MarkdownIt("commonmark").disable(["inline", "reference"])
_SPECIAL = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#|^[-+=>]")
_LEADING_NUMBER = re.compile(r"^(\d+)(?=[.)](?: |$))")
_NESTING = re.compile(r"^(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])++")


def blocks(text: str) -> tuple[list[str], list[Token]]:
    """Return the lines, and the Markdown blocks that they form."""
    source = lines.split(text)
    tokens = _BLOCKS.parse("\n".join(source))
    if any(token.level >= _BLOCKS.options["maxNesting"] - 1 for token in tokens):  # the parser drops what is deeper
        source = [_NESTING.sub("- ", line) for line in source]
        tokens = _BLOCKS.parse("\n".join(source))
    return source, tokens


def escape(text: str) -> str:
    """Escape the text so that Markdown shows it letter for letter."""
    return _LEADING_NUMBER.sub(r"\1\\", _SPECIAL.sub(r"\\\g<0>", text))


_FRONT_MATTER = re.compile(r"\s{0,9}---[ \t]*\n(.{0,4000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)


def front_matter(text: str) -> tuple[dict[str, Any], str]:
    """Return the front matter, and the text with empty lines in its place."""
    text = "\n".join(lines.split(text))
    if not (block := _FRONT_MATTER.match(text)):
        return {}, text
    try:
        about = json_values.as_dict(
            yaml.load(block[1], yaml.BaseLoader)
        )  # this loader builds only strings, lists and dicts
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError):
        # Agents often leave a colon unquoted in a description.
        about = dict(re.findall(r"^(\w+): (.*)", block[1], re.MULTILINE))
    return (about, "\n" * block[0].count("\n") + text[block.end() :]) if about else ({}, text)
