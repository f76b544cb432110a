"""Passes each due chat to a learner that may process it. Consent is checked here, not when a message arrives."""

import logging
import threading
import time
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from accounts.actor import Actor
from chats import queries
from chats.models import Chat
from core.jobs import SLICE_SECONDS
from core.pacing import give_way
from language import caches
from language.extraction.proposals import Proposal, propose
from learning import deleted_notes, evidence, model_learner, saving, schedule
from learning.evidence import Evidence
from learning.model_client import ModelFailed
from memory.policy import Switches, Use
from providers import catalogue
from providers.catalogue import ConnectedModel

MESSAGES_PER_STEP = 50
MAX_QUEUE_TIME = timedelta(minutes=15)  # After waiting this long for the model, a chat goes to the built-in learner.

log = logging.getLogger(__name__)
_model_slots = threading.Semaphore(2)  # A worker has more threads than this, so a hung model cannot take them all.


def learn_due(actor: Actor) -> None:
    """Run the background job. Unfinished work stays due."""
    deadline = time.monotonic() + SLICE_SECONDS
    due = schedule.due().filter(person=actor.person)
    for chat_id in list(due.order_by("learn_at").values_list("pk", flat=True)):
        while time.monotonic() < deadline and _step(actor, due.filter(pk=chat_id).first(), may_call_model=True):
            pass
    deleted_notes.clear_obsolete(actor)
    caches.forget_words()  # A deletion in another process cannot clear this process's caches.


def learn_now(actor: Actor, chat_id: UUID) -> bool:
    """Learn from the whole chat. Returns False if a language model will do that in the background.

    If the client disconnects first, the chat stays due, and the worker does the rest.
    """
    chat = queries.get(actor, chat_id)
    schedule.make_due(chat)
    while _step(Actor(actor.person), queries.get(actor, chat_id), may_call_model=False):
        pass
    deleted_notes.clear_obsolete(actor)
    return not schedule.waiting(chat).exists()


def _step(actor: Actor, chat: Chat | None, may_call_model: bool) -> bool:
    """Learn from the chat's next few messages. Returns whether there is more to do right now."""
    if chat is None:
        return False
    chat.person = actor.person
    switches = Switches.of(actor)
    if switches.blocked(Use.SAVE, chat) or not actor.person.is_active or not _has_learning_consent(actor, chat):
        schedule.discard(schedule.waiting(chat))
    if schedule.finish_if_done(chat):
        return False
    if served := _model_for(chat, switches):
        if may_call_model and _model_slots.acquire(blocking=False):
            try:
                _ask_model(actor, chat, switches, served)
            finally:
                _model_slots.release()
            return True
        if not (may_call_model and chat.learn_at and chat.learn_at < timezone.now() - MAX_QUEUE_TIME):
            return False
    saving.save_proposals(
        actor, chat, ((said, _built_in(said)) for said in evidence.waiting_in(chat, MESSAGES_PER_STEP))
    )
    return True


def _built_in(said: Evidence) -> list[Proposal]:
    """Run the built-in learner. A message that makes it fail must not block the later ones for ever."""
    give_way()
    try:
        return propose(said.text, said.on, said.earlier)
    except (ValueError, LookupError):
        log.exception("The built-in learner could not read %s.", said.message)
        return []


def _has_learning_consent(actor: Actor, chat: Chat) -> bool:
    """A shared app needs the person's consent to learning. A deleted app has none."""
    if chat.client != Chat.Client.SHARED_APP:
        return True
    return bool(chat.shared_app_id) and actor.person.tokens.filter(shared_app=chat.shared_app_id, learns=True).exists()


def _model_for(chat: Chat, switches: Switches) -> ConnectedModel | None:
    name = switches.installation.learning_model
    served = catalogue.served(switches.installation).get(name) if name else None
    if served is None or schedule.is_out_of_retries(chat) or switches.blocked(Use.SEND, chat, served.model):
        return None
    return served


def _ask_model(actor: Actor, chat: Chat, switches: Switches, served: ConnectedModel) -> None:
    try:
        model_learner.learn(actor, chat, switches, served)
    except ModelFailed as failure:
        log.warning("The learning model failed for %s, on try %s: %s.", chat, chat.learn_tries + 1, failure.why)
        schedule.back_off(chat, failure.retry_after)
