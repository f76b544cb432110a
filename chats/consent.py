""" "Send for this chat": records consent to one outside destination, and withholds content from the others."""

from typing import Any
from uuid import UUID

from django.db import transaction

from accounts.actor import Actor
from accounts.models import Person
from chats import queries
from chats.models import Chat
from memory.policy import LOCAL, LanguageModel, Switches
from providers.messages import as_resent, texts_of

NEXT = "next"  # This stands for the outside destination of the chat's next turn.
WITHHELD_ANSWER = "(An earlier answer is left out here. It may quote notes that the user has not allowed this model.)"


@transaction.atomic
def set_consent(actor: Actor, chat_id: UUID, allowed: bool, model: LanguageModel | None = None) -> None:
    """Give consent to one destination, or withdraw it from all."""
    chat = queries.get(actor, chat_id)
    row = Chat.objects.filter(pk=chat.pk)
    before = row.select_for_update().values_list("consented_to", flat=True).first() or []
    row.update(consented_to=list(dict.fromkeys([*before, destination_for(chat, model)])) if allowed else [])


def destination_for(chat: Chat, model: LanguageModel | None = None) -> str:
    """Return the destination of this model, or else of the last turn's. If that is not outside, return NEXT."""
    if model:
        return NEXT if model.local else model.destination
    return queries.last_record(chat).get("outside", NEXT)


def is_given(chat: Chat, model: LanguageModel | None = None) -> bool:
    return not {NEXT, destination_for(chat, model)}.isdisjoint(chat.consented_to)


def claim(chat: Chat, model: LanguageModel) -> None:
    """At a turn, bind a consent that has no destination yet to this model's destination."""
    before = chat.consented_to
    if NEXT in before and not model.local:
        after = [model.destination if each == NEXT else each for each in before]
        if Chat.objects.filter(pk=chat.pk, consented_to=before).update(consented_to=after):
            chat.consented_to = after


def sending_changes(chat: Chat, model: LanguageModel) -> dict[str, Any]:
    """Return the change to the chat's fields, if any, that records sending memory to this model."""
    destination = LOCAL if model.local else model.destination
    return {} if destination in chat.notes_sent_to else {"notes_sent_to": [*chat.notes_sent_to, destination]}


def withholds_answers(chat: Chat, switches: Switches, model: LanguageModel) -> bool:
    """Return whether this model may not get memory, while another in this chat got some and may have quoted it."""
    return bool(switches.outside_reason(chat, model)) and any(each != model.destination for each in chat.notes_sent_to)


def without_others_answers(chat: Chat, model: LanguageModel, messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Return an OpenAI-format transcript in which only this destination's own answers keep their text."""
    own = set(chat.messages.filter(answer_hash__isnull=False).values_list("answer_hash", flat=True))
    last_question = max((at for at, message in enumerate(messages) if message.get("role") == "user"), default=-1)

    def shown(at: int, message: dict[str, Any]) -> dict[str, Any]:
        text = "".join(texts_of(message))
        is_tool_round = at > last_question and not text
        if message.get("role") != "assistant" or is_tool_round or answer_hash(chat.person, model, text) in own:
            return message
        calls = [_without_arguments(call) for call in _listed(message.get("tool_calls"))]
        return {"role": "assistant", "content": WITHHELD_ANSWER} | ({"tool_calls": calls} if calls else {})

    return [shown(at, message) for at, message in enumerate(messages)]


def answer_hash(person: Person, model: LanguageModel, text: str) -> str:
    return person.keyring.cipher.fingerprint(f"{model.destination} {as_resent(text)}".encode(), "answer")[:32]


def _without_arguments(call: dict[str, Any]) -> dict[str, Any]:
    """Blank a tool call's arguments. The call stays, because the tool result after it must refer to one."""
    name = call["function"].get("name") if isinstance(call.get("function"), dict) else ""
    return {"id": call.get("id"), "type": "function", "function": {"name": name, "arguments": "{}"}}


def _listed(calls: Any) -> list[dict[str, Any]]:
    return [call for call in calls if isinstance(call, dict)] if isinstance(calls, list) else []
