"""Renders a model's Markdown as safe HTML. The HTML loads nothing, because an image's URL could leak notes."""

from html import escape
from typing import Any

import nh3
from markdown_it import MarkdownIt

from core.pacing import give_way

MAX_LENGTH = 200_000
MAX_STEPS = 20_000  # A step is a block, a table cell or a run of text. The longest answer has about half this many.


class TooComplex(Exception):
    pass


def _count_step(state: Any, *_: Any) -> bool:
    """Count the parser's steps. This rule never matches."""
    state.env["steps"] += 1
    if state.env["steps"] > MAX_STEPS:
        raise TooComplex
    if not state.env["steps"] % 100:
        give_way()
    return False


TAGS = "a blockquote br code em h3 h4 h5 h6 hr li ol p pre s strong table tbody td th thead tr ul"

_parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"]).disable("image")
_parser.block.ruler.before("table", "count", _count_step)
_parser.inline.ruler.before("text", "count", _count_step)
_cleaner = nh3.Cleaner(
    tags=set(TAGS.split()),
    attributes={"a": {"href"}, "ol": {"start"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
    set_tag_attribute_values={"a": {"target": "_blank"}},
)


def render(text: str) -> str:
    """Text that is too long or too complex to parse quickly is shown as it is."""
    try:
        tokens = _parser.parse(text[:MAX_LENGTH], {"steps": text.count("|", 0, MAX_LENGTH)})
    except TooComplex:
        return _plain(text)
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):  # They must rank below the page's own headings.
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"
    return _cleaner.clean(_parser.renderer.render(tokens, _parser.options, {})) + _plain(text[MAX_LENGTH:])


def _plain(text: str) -> str:
    return "<p>{}</p>".format(escape(text).replace("\n", "<br>")) if text else ""
