"""Reads the messages of OpenAI's protocol."""

from typing import Any


def texts_of(message: dict[str, Any]) -> list[str]:
    content = message.get("content")
    parts = content if isinstance(content, list) else [{"text": content}]
    return [part["text"] for part in parts if isinstance(part, dict) and isinstance(part.get("text"), str)]


def as_resent(answer: str) -> str:
    """Return the part of an answer that an app sends back in its next request. Apps trim it and drop the thinking."""
    return answer.rpartition("</think>")[2].strip()
