"""A model's Markdown as HTML that is safe to show. It loads nothing: an image's address could carry notes away."""

from html import escape

import nh3
from markdown_it import MarkdownIt

LONGEST = 200_000
TAGS = "a blockquote br code em h3 h4 h5 h6 hr li ol p pre s strong table tbody td th thead tr ul"

_parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"]).disable("image")
_cleaner = nh3.Cleaner(
    tags=set(TAGS.split()),
    attributes={"a": {"href"}, "ol": {"start"}},
    url_schemes={"http", "https", "mailto"},
    link_rel="noopener noreferrer nofollow",
    set_tag_attribute_values={"a": {"target": "_blank"}},
)


def render(text: str) -> str:
    tokens = _parser.parse(text[:LONGEST])
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):  # below the page's own headings
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"
    rest = f"<p>{escape(text[LONGEST:])}</p>" if len(text) > LONGEST else ""
    return _cleaner.clean(_parser.renderer.render(tokens, _parser.options, {})) + rest
