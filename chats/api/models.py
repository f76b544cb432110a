from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.door import CHAT, READ, Door, open_to
from accounts.models import Installation
from chats.connections import catalogue, checking
from chats.models import Connection


class ConnectedModelSerializer(serializers.Serializer):
    name = serializers.CharField()
    context_window = serializers.IntegerField(allow_null=True)
    location = serializers.ChoiceField(Connection.Location.values)
    connection = serializers.CharField()


class Models(Door):
    @open_to(CHAT, READ)
    @extend_schema(responses=inline_serializer("Models", {"results": ConnectedModelSerializer(many=True)}))
    def get(self, request: Request) -> Response:
        """The models that the owner has connected."""
        installation = Installation.current()
        for connection in catalogue.connections(installation):
            checking.check_soon(connection)
        return Response({"results": [catalogue.describe(each) for each in catalogue.served(installation).values()]})
