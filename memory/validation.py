"""The checks that need only the text: length, secrets and sensitive topics."""

from django.conf import settings

from core.exceptions import Refusal
from core.pacing import give_way
from language import framing
from language.kinds import pick_kind
from language.ranking import Query
from language.secrets import holds_secret
from language.sensitive import sensitive_topic
from language.tidy import MAX_NOTE, tidy
from memory.models import Memory

MAX_RAW_LENGTH = 100 * MAX_NOTE


def note_text(text: str) -> str:
    """Tidy a text, unless it is so long that no tidying could make it fit a note."""
    return tidy(text) if len(text) <= MAX_RAW_LENGTH else text


class CheckedText:
    """A candidate text for a note. The slow checks run here, before the write takes any lock."""

    def __init__(self, text: str, keep_anyway: bool = False, cues: str = "") -> None:
        give_way()
        self.text, self.cues = note_text(text), cues
        self._fault = _fault(self.text)
        self.query = Query(self.text[:MAX_NOTE])
        if self._fault is None:
            self._topic = sensitive_topic(self.text, self.query.vector)
            self.kind = pick_kind(self.text, self.query.vector)
            self.query.prepare(settings.EMBEDDING_MODEL)
            self.tokens = framing.line_tokens(self.text)
            self.kept_anyway = keep_anyway and self._topic is not None

    def refusal(self, memory: Memory) -> Refusal | None:
        if self._fault is None and self._topic and not (memory.include_sensitive or self.kept_anyway):
            return Refusal("sensitive", f"This is about {self._topic}, and Include sensitive topics is off.")
        return self._fault

    def require(self, memory: Memory) -> None:
        if refusal := self.refusal(memory):
            raise refusal


def _fault(text: str) -> Refusal | None:
    if not text:
        return Refusal("empty", "A note needs some text.")
    if len(text) > MAX_NOTE:
        return Refusal("too_long", f"A note can be {MAX_NOTE} characters at most, and this has {len(text):,}.")
    if holds_secret(text):
        return Refusal("secret", "This looks like a password, key or card number. Memory never keeps those.")
    return None
