from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from rest_framework.authentication import SessionAuthentication
from rest_framework.parsers import BaseParser
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from accounts.actor import Actor
from accounts.api.authentication import BearerAuthentication
from accounts.api.throttling import PersonThrottle
from accounts.models import Person, Token
from core.api.parsers import JSONParser
from core.api.renderers import JSONOnlyNegotiation, JSONRenderer
from core.exceptions import Forbidden

Method = TypeVar("Method", bound=Callable)
CHAT, READ, FULL = Token.Scope.CHAT, Token.Scope.READ, Token.Scope.FULL


def open_to(*scopes: Token.Scope) -> Callable[[Method], Method]:
    """Let tokens of these scopes call a method. Without this, the method needs a full token or a session."""

    def mark(method: Method) -> Method:
        method.__dict__["scopes"] = scopes
        return method

    return mark


def scopes_of(view: APIView, method: str) -> tuple[Token.Scope, ...]:
    return (*getattr(getattr(view, method.lower(), None), "scopes", ()), FULL)


class BaseAPIView(APIView):
    """The base of all API views. A view parses the request, calls one action or query as `self.actor`, and renders."""

    authentication_classes = [BearerAuthentication, SessionAuthentication]
    permission_classes = [IsAuthenticated]
    throttle_classes = [PersonThrottle]
    parser_classes: list[type[BaseParser]] = [JSONParser]
    renderer_classes = [JSONRenderer]
    content_negotiation_class = JSONOnlyNegotiation
    http_method_names = ["get", "post", "patch", "delete"]

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.actor = Actor(cast(Person, request.user), cast(Token | None, request.auth))
        if self.actor.token and self.actor.token.scope not in scopes_of(self, request.method or ""):
            raise Forbidden(f"A token with the scope “{self.actor.token.scope}” cannot make this call.")

    def read(self, shape: type[Serializer]) -> dict[str, Any]:
        """Return the request's validated body."""
        return _checker(shape).run_validation(self.request.data)


@cache
def _checker(shape: type[Serializer]) -> Serializer:
    """Cache one serializer per class.

    Building its fields costs more than using them, and validation leaves no state.
    """
    return shape()
