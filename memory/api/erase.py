from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import BaseAPIView
from core.api.fields import StrictChoiceField
from core.api.serializers import ConfirmSerializer
from memory import erasing
from memory.api.serializers import PlaceSerializer


class EraseSerializer(PlaceSerializer, ConfirmSerializer):
    scope = StrictChoiceField(list(erasing.Extent))


class EraseView(BaseAPIView):
    @extend_schema(
        request=EraseSerializer, responses=inline_serializer("Erased", {"erased": serializers.IntegerField()})
    )
    def post(self, request: Request) -> Response:
        """Erase the account's notes, one project's, or all memory. This cannot be undone."""
        return Response({"erased": erasing.erase(self.actor, **self.read(EraseSerializer))})
