"""Separates what the person typed from what their app added: documents, and requests for titles and tags."""

import re
from typing import Any

from providers.messages import texts_of

OPENING = 400

_TEMPLATE = re.compile(r"\s*### Task:")
_ATTACHED = "Attached document(s):"
_DOCUMENT = re.compile(r"<(context|attached_files|documents?|files?|sources?|attachments?)(?: [^<>]{0,300})?>", re.I)
_QUERY_TAG = re.compile(r"</?user_query>")
_APPENDED = re.compile(r"\n\s{0,4}#### (?:Code Interpreter|Tools Available)\n")
_MAX_DOCUMENTS = 8

_OPEN_WEBUI_TASKS = (
    "Available Tools:",
    "Your task is to reflect the speaker's likely facial expression",
    "You have been provided with a set of responses from various models",
)
_LABEL = re.compile(r"\b(?:title|tags|follow[- ]up (?:questions|prompts|suggestions))\b", re.I)
_THE_CHAT = re.compile(r"\b(?:this|the|following|above|our) (?:conversation|chat|dialogue|transcript)\b", re.I)
_TRANSCRIPT = re.compile(r"^ ?(?:user|human): |<chat_history>", re.I | re.M)


def own_words(message: dict[str, Any]) -> str:
    return "\n".join(filter(None, map(_without_documents, texts_of(message))))


def is_task(messages: list[dict[str, Any]], streamed: bool) -> bool:
    """Return whether this is the app's own background request, although no header says so."""
    first, last = ("\n".join(texts_of(message)) for message in (messages[0], messages[-1]))
    if first.startswith(_OPEN_WEBUI_TASKS):
        return True
    if messages[-1].get("role") != "user":
        return False
    asking, documents, _ = last.partition("<context>")
    quotes_chat = bool(_TRANSCRIPT.search(asking[: 20 * OPENING]))
    if _TEMPLATE.match(last):
        return quotes_chat or not (documents or streamed)
    orders = [asking[:OPENING]]
    if len(messages) == 2 and len(first) <= OPENING and not streamed:
        orders.append(first)
    return (quotes_chat or not streamed) and any(_LABEL.search(text) and _THE_CHAT.search(text) for text in orders)


def _without_documents(text: str) -> str:
    """Remove attached documents.

    Each cut runs to the last closing tag, because a document may contain one to pass its next lines off as the
    person's.
    """
    if _TEMPLATE.match(text) and "</context>" in text:
        text = _QUERY_TAG.sub("", text.rpartition("</context>")[2])
    if text.startswith(_ATTACHED):
        _, fence, after = text.rpartition("\n```")
        text = after if fence and after[:1] in ("", "\n") else ""
    for _ in range(_MAX_DOCUMENTS):
        opening = _DOCUMENT.search(text)
        end = text.rfind(f"</{opening[1]}>", opening.end()) if opening else -1
        if not opening or end < 0:
            break
        text = text[: opening.start()] + text[end + len(opening[1]) + 3 :]
    return _APPENDED.split(text, maxsplit=1)[0].strip()
