"""Decides whether notes may be read or written. The strictest switch wins."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Protocol

from accounts.actor import Actor
from accounts.models import Installation, Plan
from core.exceptions import Refusal
from core.sql import get_row
from language.packing import SMALLEST_WINDOW
from memory.models import Memory, OutsideModels

# Each outside connection is a destination of its own. These are the other two.
LOCAL = "local"  # This covers the connections that run on the installation's machines.
OWN_MODELS = "own"  # This covers all the models that a frontend calls itself.


class Use(Enum):
    EDIT = auto()  # Change, move, restore or delete existing notes.
    IMPORT = auto()
    SAVE = auto()  # Store a new note, or look notes up for the person in a chat.
    SEND = auto()  # Send anything from memory to a model.


class Reason(StrEnum):
    OWNER_OFF = "owner_off"
    PERSON_OFF = "person_off"
    CHAT_OFF = "chat_off"
    TEMPORARY = "temporary"
    OUTSIDE_BLOCKED = "outside_blocked"
    OUTSIDE_NEVER = "outside_never"
    OUTSIDE_ASK = "outside_ask"
    SMALL_WINDOW = "small_window"
    UNAVAILABLE = "unavailable"


EXPLANATIONS = {
    Reason.OWNER_OFF: "The owner has switched memory off for everyone.",
    Reason.PERSON_OFF: "Use memory is off.",
    Reason.CHAT_OFF: "Memory is off in this chat.",
    Reason.TEMPORARY: "A temporary chat has no memory.",
    Reason.OUTSIDE_BLOCKED: "This model runs outside, and the owner keeps notes from such models.",
    Reason.OUTSIDE_NEVER: "This model runs outside, and you chose never to send notes to such models.",
    Reason.OUTSIDE_ASK: "This model runs outside, and you have not allowed it notes in this chat.",
    Reason.SMALL_WINDOW: "This model's context window is too small for notes.",
    Reason.UNAVAILABLE: "Memory could not be loaded.",
}


@dataclass(frozen=True)
class LanguageModel:
    name: str
    window: int = SMALLEST_WINDOW
    local: bool = False
    connected: bool = False  # The owner, not the caller, has said where the model runs.
    destination: str = OWN_MODELS  # This names who receives the prompt. Each destination needs its own consent.


class ChatSwitches(Protocol):
    @property
    def memory_enabled(self) -> bool: ...
    @property
    def temporary(self) -> bool: ...
    def has_consent_for(self, model: LanguageModel) -> bool: ...


@dataclass(frozen=True)
class Switches:
    installation: Installation
    memory: Memory

    @classmethod
    def of(cls, actor: Actor) -> "Switches":
        return cls(Installation.current(), get_row(Memory, actor.person.pk))

    def blocked(self, use: Use, chat: ChatSwitches | None = None, model: LanguageModel | None = None) -> Reason | None:
        """Return the first reason that blocks this use, or None. An unnamed model counts as an outside one."""
        if use is Use.EDIT:
            return None
        if not self.installation.memory_enabled:
            return Reason.OWNER_OFF
        if use is Use.IMPORT:
            return None
        if not self.memory.use_memory:
            return Reason.PERSON_OFF
        if chat and not chat.memory_enabled:
            return Reason.CHAT_OFF
        if chat and chat.temporary:
            return Reason.TEMPORARY
        if use is Use.SAVE:
            return None
        model = model or LanguageModel("")
        return self.outside_reason(chat, model) or (Reason.SMALL_WINDOW if model.window < SMALLEST_WINDOW else None)

    def outside_reason(self, chat: ChatSwitches | None, model: LanguageModel) -> Reason | None:
        """Return the reason why the rule for outside models withholds memory from this model, or None."""
        if not self.installation.allow_outside_models and not (model.local and model.connected):
            return Reason.OUTSIDE_BLOCKED
        if model.local or self.memory.outside_models == OutsideModels.ALWAYS:
            return None
        if self.memory.outside_models == OutsideModels.NEVER:
            return Reason.OUTSIDE_NEVER
        return None if chat and chat.has_consent_for(model) else Reason.OUTSIDE_ASK

    def same_as(self, other: "Switches") -> bool:
        """Return whether work that was prepared under these switches may be stored under the other ones."""
        names = ("erasures", "use_memory", "include_sensitive", "search_past_chats")
        return self.installation.memory_enabled == other.installation.memory_enabled and all(
            getattr(self.memory, name) == getattr(other.memory, name) for name in names
        )

    def require(self, use: Use, chat: ChatSwitches | None = None) -> None:
        if reason := self.blocked(use, chat):
            raise Refusal("memory_off", EXPLANATIONS[reason])

    def note_limit(self, actor: Actor) -> int:
        return get_row(Plan, actor.person.plan_id).note_limit or self.installation.note_limit
