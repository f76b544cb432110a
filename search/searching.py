"""Searching past chats: who may, which chats, and what is shown of each message found."""

import logging
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from uuid import UUID
from zoneinfo import ZoneInfo

from django.utils import timezone

from accounts.actor import Actor
from accounts.models import Plan
from chats.models import Chat, Message
from core.damaged_rows import readable
from core.exceptions import STORAGE_FAILURES, Refusal
from core.fields import DAMAGED
from core.sql import find_row, get_row
from language.embedder import ModelMissing
from memory import queries as notes
from memory import scope
from memory.models import Memory
from memory.policy import EXPLANATIONS, ChatSwitches, LanguageModel, Reason, Switches, Use
from memory.scope import Place
from projects.models import Project
from search import entries, index_cache, titles
from search.engine import snippets
from search.engine.chunking import PASSAGE_LENGTH
from search.engine.index import Hit
from search.engine.query_parser import LONGEST_QUERY
from search.models import IndexedMessage, SearchIndex

Places = tuple[Place, ...] | None  # None means every place.

log = logging.getLogger(__name__)


class SearchWithheld(StrEnum):
    NO_CONSENT = "no_consent"
    PLAN = "plan"


@dataclass(frozen=True)
class SearchResult:
    chat: UUID
    message: UUID
    title: str
    role: str
    snippet: str
    created_at: datetime


@dataclass(frozen=True)
class SearchResults:
    results: list[SearchResult] = field(default_factory=list)
    withheld: Reason | SearchWithheld | None = None
    detail: str = ""


def denied_result(actor: Actor, memory: Memory) -> SearchResults | None:
    """Return the result that every search gets without consent or a plan that includes search, or else None."""
    if not memory.search_past_chats:
        return SearchResults(
            [], SearchWithheld.NO_CONSENT, "Search past chats is off. It can be switched on in the memory settings."
        )
    if not get_row(Plan, actor.person.plan_id).includes_past_chats:
        return SearchResults([], SearchWithheld.PLAN, upgrade_message(actor))
    return None


def upgrade_message(actor: Actor) -> str:
    return actor.person.plan.upgrade_message or "Your plan does not include searching past chats."


def for_model(
    actor: Actor,
    query: str,
    model: LanguageModel,
    project: Project | None,
    chat: ChatSwitches | None = None,
    without: UUID | None = None,
) -> SearchResults:
    """Search the chats in the same scope as the notes that the model would read, except the chat `without`."""
    query = _checked(query)
    try:
        switches = Switches.of(actor)
        if reason := switches.blocked(Use.SEND, chat, model):
            return SearchResults([], reason, EXPLANATIONS[reason])
        places = scope.for_reading(switches.memory, project).places
        if actor.project_id and actor.project_id not in (places or ()):
            places = (actor.project_id,)
        return denied_result(actor, switches.memory) or _search(actor, switches.memory, query, places, without)
    except (*STORAGE_FAILURES, ModelMissing):
        return _failed()


def for_person(actor: Actor, query: str) -> SearchResults:
    """Search the chats of every project. Nothing goes to a model, so this works with memory off."""
    actor.require_whole_account()
    query = _checked(query)
    try:
        memory = notes.memory_of(actor)
        return denied_result(actor, memory) or _search(actor, memory, query, None, None)
    except (*STORAGE_FAILURES, ModelMissing):
        return _failed()


def _checked(query: str) -> str:
    query = query.strip()
    if not query:
        raise Refusal("empty", "A search needs some words or a date.")
    if len(query) > LONGEST_QUERY:
        raise Refusal("too_long", f"A search can be {LONGEST_QUERY:,} characters at most, and this has {len(query):,}.")
    return query


def _failed() -> SearchResults:
    log.exception("A search of past chats failed.")
    return SearchResults([], Reason.UNAVAILABLE, "Past chats could not be loaded.")


def _search(actor: Actor, memory: Memory, query: str, places: Places, without: UUID | None) -> SearchResults:
    if not any(map(str.isalnum, query)):
        return SearchResults(detail="A search needs some words or a date. This one has only symbols.")
    index = find_row(SearchIndex, person=actor.person.pk)
    results = _results(actor, memory, index, query, places, without) if index else []
    remarks = [] if results else ["Nothing was found."]
    waiting = Message.objects.filter(person=actor.person, to_index=True)
    if (waiting.exclude(chat=without) if without else waiting).exists():
        remarks.append("Some messages are still being indexed, and were not searched.")
    return SearchResults(results, detail=" ".join(remarks))


def _results(
    actor: Actor, memory: Memory, stored: SearchIndex, query: str, places: Places, without: UUID | None
) -> list[SearchResult]:
    index, now = index_cache.of(stored), timezone.now().astimezone(ZoneInfo(actor.person.time_zone))
    hits = index.search(query, places, without, now, memory.include_sensitive)
    rows = _rows(hits)
    results = []
    for hit in hits:
        if hit.message not in rows:
            continue
        sealed, message_id, role, created_at, sealed_content, content_key, *of_chat = rows[hit.message]
        sealed_title, title_key, place = of_chat
        if places is None or place in places:
            entry = entries.unseal(stored, sealed)
            content = Message(person=actor.person, sealed_content=sealed_content, app_key_number=content_key).content
            if content == DAMAGED:
                continue
            title = Chat(id=hit.chat, person=actor.person, sealed_title=sealed_title, app_key_number=title_key).title
            snippet = index.masked(snippets.snippet(content, entry.digest, hit, memory.include_sensitive), hit.chat)
            title = index.masked(titles.shown(title, entry.title_verdict, memory.include_sensitive), hit.chat)
            results.append(SearchResult(hit.chat, message_id, title, role, snippet[:PASSAGE_LENGTH], created_at))
    return results


def _rows(hits: list[Hit]) -> dict[int, list]:
    """Load the hits from the database, which decides what may be shown even if this process's index is stale."""
    columns = ["id", "role", "created_at", "sealed_content", "app_key_number"]
    columns += ["chat__sealed_title", "chat__app_key_number", "chat__project"]
    found = IndexedMessage.objects.filter(
        message__in=[hit.message for hit in hits], message__off_record=False, message__chat__archived=False
    ).values_list("message", "sealed", *(f"message__{column}" for column in columns))
    return {number: row for number, *row in readable(found)}
