"""Asks a model server what it offers, and how large a window it really serves."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Offer:
    name: str
    window: int | None = None
    remote: bool = False  # the server passes this model's chats on to someone else's machines
    system: str = ""  # the model's built-in prompt, which Ollama drops when a request brings a system message


def is_cloud_name(name: str) -> bool:
    """Whether Ollama would run a model of this name in its cloud."""
    tag = name.lower().rpartition(":")[2] if ":" in name else ""
    return tag == "cloud" or tag.endswith("-cloud")
