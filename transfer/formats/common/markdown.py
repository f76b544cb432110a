"""Parses and escapes Markdown for the formats that are written in it."""

import re
from contextlib import suppress
from itertools import filterfalse, islice
from typing import Any

import yaml
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, blockquote
from markdown_it.token import Token

from transfer.formats.common import json_values, lines

_MAX_LAZY_LINES = 5
_MAX_YAML_BRACKETS = 50  # the YAML scanner is quadratic in their depth
_YAML_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # both build only strings, lists and dicts

_SPECIAL = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<!\S)#|^[-+=>]")
_LEADING_NUMBER = re.compile(r"^(\d+)(?=[.)](?: |$))")
_NESTING = re.compile(r"^(?:[ \t>]|[-*+][ \t]|\d{1,9}[.)][ \t])++")


def _blockquote(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Stop the parser's rule after a few unquoted lines, which Markdown lets continue a quotation.

    On its own the rule looks ahead to the next blank line for every quotation, which takes quadratic time.
    """

    def is_quoted(line: int) -> bool:
        return state.src.startswith(">", state.bMarks[line] + state.tShift[line])

    if not silent and is_quoted(start):
        unquoted = filterfalse(is_quoted, range(start, end))
        end = next(islice(unquoted, _MAX_LAZY_LINES, None), end)
    return blockquote(state, start, end, silent)


_BLOCKS = MarkdownIt("commonmark").disable(["inline", "reference"])
_BLOCKS.block.ruler.at("blockquote", _blockquote, {"alt": ["paragraph", "reference", "blockquote", "list"]})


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
    if (block := _FRONT_MATTER.match(text)) and (about := _fields(block[1])):
        return about, "\n" * block[0].count("\n") + text[block.end() :]
    return {}, text


def _fields(block: str) -> dict[str, Any]:
    if block.count("[") + block.count("{") <= _MAX_YAML_BRACKETS:
        with suppress(yaml.YAMLError, RecursionError, ValueError, OverflowError):
            return json_values.as_dict(yaml.load(block, _YAML_LOADER))
    # Agents often write invalid YAML, such as a description with an unquoted colon.
    return dict(re.findall(r"^(\w+): (.*)", block, re.MULTILINE))
