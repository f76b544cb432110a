from collections.abc import Callable
from functools import partial, wraps
from typing import Any

import orjson
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.csrf import csrf_exempt

from accounts.api.throttling import count_call
from accounts.models import Installation
from core.api import exception_handler
from core.exceptions import NotFound, Refusal
from core.json import read_json
from core.request_state import DeferredResponse
from core.threads import on_thread
from gateway import authentication, exchange
from gateway.authentication import Caller
from gateway.relay import error_response, relay
from providers import catalogue, refresh
from providers.catalogue import ConnectedModel

JUST_ASKED_SECONDS = 5


def gateway_view(method: str) -> Callable[[Callable[..., HttpResponse]], Callable[..., HttpResponse]]:
    """Turn a function of the request and its caller into a view. Cookies are ignored."""

    def decorate(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
        @csrf_exempt
        @wraps(view)
        def for_callers(request: HttpRequest, **path: str) -> HttpResponse:
            if request.method != method:
                return error_response(405, "method_not_allowed", f"This call takes {method}.", {"Allow": method})
            try:
                caller = authentication.identify(request.headers)
                count_call(caller.name)
                return view(request, caller, **path)
            except Exception as error:
                return _refusal(error)

        return for_callers

    return decorate


@gateway_view("GET")
def models(request: HttpRequest, caller: Caller) -> HttpResponse:
    connections = catalogue.connections(Installation.current())

    async def list_them() -> HttpResponseBase:
        await refresh.check_all(connections)
        served = await on_thread(lambda: catalogue.served(Installation.current()))
        return _json({"object": "list", "data": [_describe(each) for each in served.values()]})

    return DeferredResponse(list_them)


@gateway_view("GET")
def model(request: HttpRequest, caller: Caller, name: str) -> HttpResponse:
    served = catalogue.find(Installation.current(), name)
    if served is None:
        raise NotFound("model")
    return _json(_describe(served))


@gateway_view("POST")
def completions(request: HttpRequest, caller: Caller) -> HttpResponse:
    body, installation = _checked(read_json(request.body)), Installation.current()
    begin = partial(exchange.begin, caller.actor, request.headers, body)
    if served := catalogue.find(installation, body["model"]):
        return DeferredResponse(partial(relay, begin(served)))
    connections = catalogue.connections(installation)

    def begin_after_looking() -> exchange.Exchange:
        now = Installation.current()
        return begin(catalogue.find(now, body["model"]) or catalogue.unlisted(now, body["model"]))

    async def look_again() -> HttpResponseBase:
        await refresh.check_all(connections, JUST_ASKED_SECONDS)
        try:
            begun = await on_thread(begin_after_looking)
        except Exception as error:
            return _refusal(error)
        return await relay(begun)

    return DeferredResponse(look_again)


@csrf_exempt
def no_such_call(request: HttpRequest) -> HttpResponse:
    return error_response(404, "not_found", "This gateway serves /v1/models and /v1/chat/completions.")


def _checked(body: Any) -> dict[str, Any]:
    """Validate only the fields that the gateway reads. The model server validates the rest."""
    if not isinstance(body, dict) or not isinstance(body.get("model"), str):
        raise Refusal("invalid", "The body must be a JSON object whose `model` is a string.")
    messages = body.get("messages")
    if not (isinstance(messages, list) and messages and all(isinstance(message, dict) for message in messages)):
        raise Refusal("invalid", "`messages` must be a list of one or more objects.")
    if not all(isinstance(message.get("content"), str | list | None) for message in messages):
        raise Refusal("invalid", "A message's `content` must be a string or a list of parts.")
    return body


def _describe(served: ConnectedModel) -> dict[str, Any]:
    created = int(served.connection.created_at.timestamp())
    listed = {"id": served.name, "object": "model", "created": created, "owned_by": served.connection.name}
    return listed | ({"context_length": served.window} if served.window else {})


def _json(data: Any) -> HttpResponse:
    return HttpResponse(orjson.dumps(data), "application/json")


def _refusal(error: Exception) -> HttpResponse:
    """Return the API's response to an error, in OpenAI's format."""
    answer = exception_handler.exception_handler(error, {})
    if answer is None:
        raise error
    headers = {name: answer[name] for name in ("Retry-After", "WWW-Authenticate") if name in answer}
    return error_response(answer.status_code, answer.data["code"], answer.data["detail"], headers)
