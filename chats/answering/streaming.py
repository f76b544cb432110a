"""Streams a model's answer as server-sent events. docs/frontends.md lists them."""

import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from typing import Any

import httpx2
import orjson
from cachetools import TTLCache

from chats import actions, prompts
from chats.answering import markdown, tools
from chats.answering.preparing import PreparedAnswer
from core.json import write_json
from core.threads import on_thread
from providers import client, completions, refresh
from providers.catalogue import ConnectedModel
from providers.client import ProviderError
from providers.completions import Answer

Event = dict[str, Any]

TOOL_ROUNDS = 4
MAX_CALLS_PER_ROUND = 4
RENDER_SECONDS = 0.1
REFUSES_TOOLS = (400, 404, 422, 500, 501)  # Servers answer with one of these when the model cannot call tools.

_without_tools: TTLCache[str, bool] = TTLCache(1000, 3600)


async def events(question: PreparedAnswer) -> AsyncGenerator[bytes, None]:
    yield _encode_event({"type": "turn", "turn": question.turn})
    if question.served is None:
        yield _encode_event({"type": "done", "id": None, "content": "", "html": ""})
        return
    text, rendered_at = "", 0.0
    try:
        async with aclosing(_converse(question, question.served)) as conversation:
            async for event in conversation:
                text += event.get("text", "")
                # Rendering starts from the top each time, so it is done less often as the answer grows.
                if "text" in event and time.monotonic() - rendered_at > RENDER_SECONDS * (1 + len(text) / 4000):
                    event["html"], rendered_at = await on_thread(markdown.render, text), time.monotonic()
                yield _encode_event(event)
    except ProviderError as fault:
        yield _encode_event({"type": "error", **fault.as_dict()})
    finally:  # This also runs when the person presses Stop.
        message_id = (
            await on_thread(actions.record_answer, question.actor, question.chat.pk, text, question.served.model)
            if text
            else None
        )
    html = await on_thread(markdown.render, text)
    yield _encode_event({"type": "done", "id": message_id, "content": text, "html": html})


async def _converse(question: PreparedAnswer, served: ConnectedModel) -> AsyncGenerator[Event, None]:
    messages = list(question.prompt)
    for left in reversed(range(TOOL_ROUNDS + 1)):
        answer, shown = Answer(), 0
        response = await _ask(served, messages, list(question.offered.values()) if left else [])
        async with aclosing(_read(answer, response, served)) as progress:
            async for _ in progress:
                if len(answer.pieces) > shown:
                    yield {"type": "text", "text": "".join(answer.pieces[shown:])}
                    shown = len(answer.pieces)
        if answer.error:
            raise ProviderError("model_server_failed", f"The model server reported: {answer.error}")
        calls = list(answer.tool_calls.values())[:MAX_CALLS_PER_ROUND]
        if not calls:
            if not answer.text:
                raise ProviderError("empty_answer", "The model gave no answer.")
            return
        if answer.text:
            yield {"type": "text", "text": "\n\n"}
        messages.append(
            {"role": "assistant", "content": answer.text, "tool_calls": [_tool_call(call) for call in calls]}
        )
        for call in calls:
            result = "There is no such tool."
            if tool := question.offered.get(call["name"]):
                yield {"type": "activity", "tool": tool.name, "label": tool.activity}
                result = await on_thread(
                    tools.call, question.actor, question.chat, served.model, tool, call["arguments"]
                )
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
    raise ProviderError("empty_answer", "The model kept calling tools, and gave no answer.")


async def _ask(served: ConnectedModel, messages: prompts.Messages, offered: list[tools.ChatTool]) -> httpx2.Response:
    """Call the model.

    No model list says which models can call tools, so tools are offered until a model refuses them.
    """
    body: dict[str, Any] = {"model": served.offer.name, "messages": messages, "stream": True}
    if offered and served.name not in _without_tools:
        body["tools"] = [tool.declaration for tool in offered]
    response = await client.complete(served.connection, orjson.dumps(body))
    if response.is_success:
        refresh.check_soon(served.connection)
        return response
    said = completions.error_message(completions.parsed(await completions.read_body(response, served.connection)))
    said = said and f" It says: “{said}”"
    if "tools" in body and response.status_code in REFUSES_TOOLS and "tool" in said.lower():
        _without_tools[served.name] = True
        return await _ask(served, messages, [])
    if response.status_code == 429:
        raise ProviderError("model_server_busy", f"The model server is limiting requests. Try again soon.{said}")
    raise ProviderError("model_server_failed", f"The model server answered with status {response.status_code}.{said}")


async def _read(answer: Answer, response: httpx2.Response, served: ConnectedModel) -> AsyncGenerator[None, None]:
    if completions.is_stream(response):
        async with aclosing(answer.follow(response, served.connection)) as lines:
            async for _ in lines:
                yield
    else:
        answer.take(completions.parsed(await completions.read_body(response, served.connection)))
    yield


def _tool_call(call: dict[str, str]) -> dict[str, Any]:
    return {"id": call["id"], "type": "function", "function": {"name": call["name"], "arguments": call["arguments"]}}


def _encode_event(event: Event) -> bytes:
    return b"data: %b\n\n" % write_json(event)
