from uuid import UUID

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from console.api import OwnerAPIView
from console.connections import actions
from core.api.fields import StrictCharField, StrictChoiceField, StrictIntegerField
from providers.models import Connection
from providers.serializers import ConnectedModelSerializer

MAX_WINDOW = 100_000_000


class NewConnectionSerializer(serializers.Serializer):
    name = StrictCharField(max_length=60)
    base_url = StrictCharField(
        max_length=490, help_text="Usually ends in /v1. Changing its host clears the key and the location."
    )
    api_key = StrictCharField(max_length=4000, required=False, allow_blank=True, write_only=True)
    location = StrictChoiceField(
        Connection.Location.values, required=False, help_text="Outside unless you say otherwise."
    )
    context_window = StrictIntegerField(
        min_value=1,
        max_value=MAX_WINDOW,
        required=False,
        allow_null=True,
        help_text="Overrides the window that the server reports.",
    )


class ConnectionChangeSerializer(NewConnectionSerializer):
    name = StrictCharField(max_length=60, required=False)
    base_url = StrictCharField(max_length=490, required=False)


class ConnectionSerializer(NewConnectionSerializer):
    id = serializers.UUIDField()
    has_key = serializers.BooleanField()
    models = ConnectedModelSerializer(many=True)
    fault = serializers.CharField(help_text="Why the server did not list its models, if it did not.")
    checked_at = serializers.DateTimeField(allow_null=True)


class ConnectionListView(OwnerAPIView):
    @extend_schema(
        operation_id="org_connections_list",
        responses=inline_serializer("Connections", {"results": ConnectionSerializer(many=True)}),
    )
    def get(self, request: Request) -> Response:
        """The connected model servers. For owners."""
        return Response({"results": [actions.describe(each) for each in actions.listing(self.actor)], "next": None})

    @extend_schema(request=NewConnectionSerializer, responses={201: ConnectionSerializer})
    def post(self, request: Request) -> Response:
        """Connect a server of OpenAI's protocol. Its models can be used at once. For owners."""
        return Response(actions.describe(actions.save(self.actor, None, **self.read(NewConnectionSerializer))), 201)


class ConnectionDetailView(OwnerAPIView):
    @extend_schema(responses=ConnectionSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """A connection. Its key is never shown. For owners."""
        return Response(actions.describe(actions.find(self.actor, id)))

    @extend_schema(request=ConnectionChangeSerializer, responses=ConnectionSerializer)
    def patch(self, request: Request, id: UUID) -> Response:
        """Change a connection. For owners."""
        return Response(actions.describe(actions.save(self.actor, id, **self.read(ConnectionChangeSerializer))))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Remove a connection. For owners."""
        actions.delete(self.actor, id)
        return Response(status=204)


class ConnectionTestView(OwnerAPIView):
    @extend_schema(request=None, responses=ConnectionSerializer)
    def post(self, request: Request, id: UUID) -> Response:
        """Ask the server for its models again. For owners."""
        return Response(actions.describe(actions.check(self.actor, id)))
