from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import CHAT, READ, BaseAPIView, open_to
from core import jobs


class StatusView(BaseAPIView):
    @open_to(CHAT, READ)
    @extend_schema(responses=inline_serializer("Status", {"pending": serializers.IntegerField()}))
    def get(self, request: Request) -> Response:
        """How many of this person's background jobs are due or running."""
        return Response({"pending": jobs.pending(self.actor.person.pk)})
