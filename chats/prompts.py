"""Puts a turn's texts into a request in OpenAI's protocol."""

from typing import Any

from chats.commands import Event
from language.framing import Frame

Messages = list[dict[str, Any]]

STATUS = Frame("memory_status", "From the memory system, about the message above. Tell the user this, briefly:")
OUTCOMES = {
    "added": "The note was saved.",
    "already_kept": "The note was saved before, and is already kept.",
    "reworded": "The note was saved, in place of an earlier one on the same subject.",
}


def with_memory(messages: Messages, instructions: str, standing: str, closing: str) -> Messages:
    """Add the memory texts to the messages.

    The leading text goes into the first message, because a new system message would replace a model's built-in prompt.
    """
    messages = list(messages)
    users = [place for place, message in enumerate(messages) if message.get("role") == "user"]
    if messages and messages[0].get("role") in ("system", "developer"):
        messages[0] = _around(messages[0], instructions, standing)
    elif users:
        messages[users[0]] = _around(messages[users[0]], joined(instructions, standing), "")
    if users:
        messages[users[-1]] = _around(messages[users[-1]], "", closing)
    return messages


def status(events: list[Event], chooser: str) -> str:
    """Tell the model a command's real outcome, so that it claims nothing else. The text quotes no note."""
    return STATUS.around(_status_line(event, chooser) for event in events)


def joined(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))


def _status_line(event: Event, chooser: str) -> str:
    if event["type"] == "saved":
        return OUTCOMES[event["outcome"]]
    if event["type"] == "refused":
        return f"The note was not saved. {event['detail']}"
    return f"Nothing is deleted yet. The user chooses which note to forget {chooser}"


def _around(message: dict[str, Any], before: str, after: str) -> dict[str, Any]:
    content = message.get("content")
    if not (before or after):
        return message
    if isinstance(content, list):
        first, last = ([{"type": "text", "text": text}] if text else [] for text in (before, after))
        return message | {"content": [*first, *content, *last]}
    return message | {"content": joined(before, content or "", after)}
