from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import CHAT, READ, BaseAPIView, open_to
from accounts.models import Installation
from providers import catalogue, refresh
from providers.serializers import ConnectedModelSerializer


class ModelListView(BaseAPIView):
    @open_to(CHAT, READ)
    @extend_schema(responses=inline_serializer("Models", {"results": ConnectedModelSerializer(many=True)}))
    def get(self, request: Request) -> Response:
        """The models that the owner has connected."""
        installation = Installation.current()
        for connection in catalogue.connections(installation):
            refresh.check_soon(connection)
        return Response({"results": [catalogue.describe(each) for each in catalogue.served(installation).values()]})
