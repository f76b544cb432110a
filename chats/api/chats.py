from datetime import UTC, datetime, timedelta
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import CHAT, READ, BaseAPIView, open_to
from chats import actions, queries
from chats.answering import markdown
from chats.models import MAX_MESSAGE, MAX_TITLE, Message
from core.api import pagination
from core.api.fields import StrictBooleanField, StrictCharField, StrictChoiceField, StrictDateTimeField, StrictUUIDField
from core.damaged_rows import readable
from core.downloads import response_of
from core.json import stream_json
from projects import queries as projects

MAX_MESSAGES = 5000
EPOCH, TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)


class NewMessageSerializer(serializers.Serializer):
    role = StrictChoiceField(Message.Role.values)
    content = StrictCharField(max_length=MAX_MESSAGE, allow_blank=True, allow_null=True, trim_whitespace=False)


class EarlierMessageSerializer(NewMessageSerializer):
    created_at = StrictDateTimeField(required=False, allow_null=True)


class ChatChangeSerializer(serializers.Serializer):
    title = StrictCharField(max_length=MAX_TITLE, required=False, allow_blank=True)
    archived = StrictBooleanField(required=False)


class NewChatSerializer(serializers.Serializer):
    title = StrictCharField(max_length=MAX_TITLE, required=False, allow_blank=True)
    project = StrictUUIDField(required=False, allow_null=True)
    temporary = StrictBooleanField(required=False)
    messages = serializers.ListField(child=EarlierMessageSerializer(), max_length=MAX_MESSAGES, required=False)


class MessageSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    role = StrictChoiceField(Message.Role.values)
    content = serializers.CharField(help_text="Empty once another app's text has been dropped.")
    html = serializers.CharField(required=False, help_text="An answer's Markdown as safe HTML, with `?html=true`.")
    created_at = serializers.DateTimeField()


class ChatSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    title = serializers.CharField()
    app = serializers.CharField(help_text="The name of the token that made it. Empty for the site's own chats.")
    project = serializers.UUIDField(allow_null=True)
    temporary = serializers.BooleanField()
    archived = serializers.BooleanField()
    created_at = serializers.DateTimeField()
    updated_at = serializers.DateTimeField()


class WholeChatSerializer(ChatSerializer):
    messages = MessageSerializer(many=True)


class ChatFilterSerializer(serializers.Serializer):
    archived = serializers.BooleanField(default=False)
    project = StrictUUIDField(required=False)


class RenderingSerializer(serializers.Serializer):
    html = serializers.BooleanField(default=False)


class ChatListView(BaseAPIView):
    @open_to(CHAT, READ)
    @extend_schema(
        operation_id="chats_list",
        parameters=[ChatFilterSerializer, pagination.PageRequestSerializer],
        responses=pagination.page_of(ChatSerializer),
    )
    def get(self, request: Request) -> Response:
        """Recents: chats from every app, latest first. Temporary chats are never listed."""
        wanted = ChatFilterSerializer().run_validation(request.query_params)
        chats = queries.recent(self.actor, wanted["archived"])
        if "project" in wanted:
            chats = chats.filter(project=projects.get(self.actor, wanted["project"]))
        size, cursor = pagination.wanted(request)
        if cursor is not None:
            chats = chats.filter(updated_at__lt=EPOCH + abs(cursor) * TICK)
        reached = readable(chats, size + 1)
        page, following = pagination.cut(request, (((EPOCH - chat.updated_at) // TICK, chat) for chat in reached))
        return Response({"results": [queries.describe(chat) for chat in page], "next": following})

    @open_to(CHAT)
    @extend_schema(request=NewChatSerializer, responses={201: WholeChatSerializer})
    def post(self, request: Request) -> Response:
        """Start a chat, empty or with its earlier messages."""
        chat, messages = actions.create(self.actor, **self.read(NewChatSerializer))
        described = [queries.describe_message(chat, message) for message in messages]
        return Response(queries.describe(chat) | {"messages": described}, 201)


class ChatDetailView(BaseAPIView):
    @open_to(CHAT, READ)
    @extend_schema(parameters=[RenderingSerializer], responses=WholeChatSerializer)
    def get(self, request: Request, id: UUID) -> Response:
        """A chat with its messages."""
        chat = queries.describe_whole(queries.get(self.actor, id))
        if RenderingSerializer().run_validation(request.query_params)["html"]:
            chat["messages"] = map(_with_html, chat["messages"])
        return response_of(stream_json(chat), "application/json")

    @open_to(CHAT)
    @extend_schema(request=ChatChangeSerializer, responses=ChatSerializer)
    def patch(self, request: Request, id: UUID) -> Response:
        """Rename or archive a chat."""
        return Response(queries.describe(actions.update(self.actor, id, **self.read(ChatChangeSerializer))))

    @open_to(CHAT)
    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: UUID) -> Response:
        """Delete a chat and its messages. The notes that came from it stay."""
        actions.delete(self.actor, id)
        return Response(status=204)


class MessageListView(BaseAPIView):
    @open_to(CHAT)
    @extend_schema(
        request=NewMessageSerializer, responses={201: inline_serializer("Recorded", {"id": serializers.UUIDField()})}
    )
    def post(self, request: Request, id: UUID) -> Response:
        """Record the model's answer."""
        return Response({"id": actions.record(self.actor, id, **self.read(NewMessageSerializer)).id}, 201)


def _with_html(message: dict[str, Any]) -> dict[str, Any]:
    is_answer = message["role"] == Message.Role.ASSISTANT
    return message | {"html": markdown.render(message["content"])} if is_answer else message
