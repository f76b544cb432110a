import logging

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import CHAT, READ, BaseAPIView, open_to
from accounts.models import Installation
from chats.api.serializers import QuerySerializer, RecallSerializer
from core.exceptions import STORAGE_FAILURES
from memory import recall
from memory.policy import Reason, Switches
from projects import queries as projects
from providers import catalogue

log = logging.getLogger(__name__)


class RecallView(BaseAPIView):
    @open_to(CHAT, READ)
    @extend_schema(request=QuerySerializer, responses=RecallSerializer)
    def post(self, request: Request) -> Response:
        """The notes that best fit a query, for a model outside any chat."""
        body = self.read(QuerySerializer)
        project = projects.resolve(self.actor, body.get("project"))
        try:
            model = catalogue.identify(Installation.current(), **body["model"])
            return Response(recall.recall(Switches.of(self.actor), body["query"], model, project, body["limit"]))
        except STORAGE_FAILURES:
            log.exception("A recall went without memory.")
            return Response(recall.RecallResult([], Reason.UNAVAILABLE))
