"""Cuts out what its layout marks as brought along: code, tagged blocks, quotations, e-mails and long pastes."""

import re

from language.extraction.language import ANY, listed

GAP = "\ufffc"  # stands where something was cut, so that "translate this:" is seen to have had its text
LONGEST_TYPED = 6000
LONGEST_ASIDE = 500

_TEMPLATE = re.compile(r"\s*#+ Task:")
_QUERY_TAG = re.compile(r"</?user_query>")
_OPENING = re.compile(r"```|~~~|\"\"\"|'''|<([A-Za-z][\w-]{0,30})(?: [^<>\n]{0,200})?>")
_CONTAINERS = re.compile(r"context|memory|doc|source|file|attach|e?mail|text|article|quote|system|tool", re.IGNORECASE)
_MOST_BLOCKS = 100

_RULED = re.compile(r"^(-{3,}|={3,}|\*{3,}|_{3,}) *\n.*?^\1 *$", re.MULTILINE | re.DOTALL)
_DOCUMENT_START = re.compile(
    r"^ {0,4}(?:(?:from|subject|von|betreff|de|asunto|objet|assunto|от|тема|发件人|主题|差出人|件名) ?[:：]"
    r"|[-=_*]{2,20} ?(?:forwarded|original|begin|start)|begin forwarded|on .{5,80} wrote:"
    r"|attached document|file(?:name)?:)",
    re.IGNORECASE | re.MULTILINE,
)
_FOREIGN_LINE = re.compile(
    r"^(?: {0,3}>|(?: {4}|\t)(?! *[-*•\d])| *(?://|/\*|# |-- |[\w.]+ = |\$ |[{}|]|\[?\d{1,4}[-:/.]\d\d[-:/.\]])"
    r"|.*(?:[{}]|\);) *$|.*[;{}] *//).*",
    re.MULTILINE,
)
_SPEAKER_LINE = re.compile(r"^([^\W\d][\w .]{0,20})[:：] ?\S.*", re.MULTILINE)
_QUOTED = re.compile(
    r'"[^"]{1,2000}"|“[^“”]{1,2000}”|„[^„“”]{1,2000}[“”"]|«[^«»]{1,2000}»|»[^«»]{1,2000}«|「[^「」]{1,2000}」'
    r"|『[^『』]{1,2000}』|`[^`\n]{1,300}`|(?<!\w)['‘](?=\w)(?:[^'‘’\n]|(?<=\w)['’](?=\w)){1,600}['’](?!\w)"
    r'|(?<!\S)["“](?=\w)[^"“”]*\Z'
)
_LONGEST_NAME = 32


def without_blocks(message: str) -> str:
    text = message.replace("\r\n", "\n").replace(GAP, "")
    if _TEMPLATE.match(text):  # Open WebUI's own words: a person's follow the documents, if there are any
        _, documents, query = text.rpartition("</context>")
        text = _QUERY_TAG.sub("", query) if documents else ""
    text = _without_long_paste(_without_enclosed(text))
    text = _RULED.sub(GAP, text)
    for start in (_DOCUMENT_START, listed(ANY, "salutation", r"(?m)^ {0,4}{}")):
        if document := start.search(text):
            text = text[: document.start()] + GAP
    return _QUOTED.sub(_name_or_gap, _without_dialogue(_FOREIGN_LINE.sub(GAP, text)))


def with_quotes_masked(text: str) -> str:
    """A text of the same length in which nothing between quotation marks can match a word."""
    return _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)


def _without_enclosed(text: str) -> str:
    kept: list[str] = []
    at = 0
    for _ in range(_MOST_BLOCKS):
        opening = _OPENING.search(text, at)
        if not opening:
            return "".join(kept) + text[at:]
        tag = opening[1]
        closer = f"</{tag}>" if tag else opening[0]
        # The last closing tag, since a document may hold one to pass its next lines off as the person's.
        end = text.rfind(closer, opening.end()) if tag else text.find(closer, opening.end())
        if end < 0 and tag and not _CONTAINERS.match(tag):
            kept.append(text[at : opening.end()])
            at = opening.end()
        else:
            kept += [text[at : opening.start()], GAP]
            at = len(text) if end < 0 else end + len(closer)
    return "".join(kept)


def _without_long_paste(text: str) -> str:
    if len(text) <= LONGEST_TYPED:
        return text
    opening = text.lstrip().partition("\n")[0]
    addressed = len(opening) <= LONGEST_ASIDE and listed(ANY, "material").search(opening)
    return f"{opening}\n{GAP}" if addressed else GAP


def _without_dialogue(text: str) -> str:
    speakers = [name for name in _SPEAKER_LINE.findall(text) if not listed(ANY, "label").search(name)]
    if len(set(speakers)) < 2:
        return text
    return _SPEAKER_LINE.sub(lambda line: GAP if line[1] in speakers else line[0], text)


def _name_or_gap(quoted: re.Match[str]) -> str:
    """Quotation marks also hold names, and phrases that the assistant is told to avoid. Those stay."""
    before = quoted.string[max(0, quoted.start() - 40) : quoted.start()]
    if len(quoted[0]) <= 2 * _LONGEST_NAME and listed(ANY, "naming", "{} ?$").search(before):
        return quoted[0]
    is_name = len(quoted[0]) <= _LONGEST_NAME and quoted[0].count(" ") < 3
    return quoted[0] if is_name and not listed(ANY, "speaker").search(quoted[0][1:-1]) else GAP
