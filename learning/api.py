from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import CHAT, BaseAPIView, open_to
from learning import runner


class LearnedSerializer(serializers.Serializer):
    done = serializers.BooleanField()


class LearnView(BaseAPIView):
    @open_to(CHAT)
    @extend_schema(request=None, responses={200: LearnedSerializer, 202: LearnedSerializer})
    def post(self, request: Request, id: UUID) -> Response:
        """Learn from this chat now. While a language model is at it the answer is 202: ask again to see it end."""
        done = runner.learn_now(self.actor, id)
        return Response({"done": done}, 200 if done else 202)
