from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import CHAT, READ, BaseAPIView, open_to
from core.api.fields import StrictBooleanField, StrictCharField, StrictChoiceField, StrictIntegerField
from memory import erasing, preferences
from memory.models import MAX_ROOM, OutsideModels


class SettingsChangeSerializer(serializers.Serializer):
    use_memory = StrictBooleanField(required=False)
    include_sensitive = StrictBooleanField(required=False)
    retention_days = StrictChoiceField(erasing.RETENTION_DAYS, required=False, allow_null=True)
    outside_models = StrictChoiceField(OutsideModels.values, required=False)
    room_tokens = StrictIntegerField(min_value=0, max_value=MAX_ROOM, required=False)
    search_past_chats = StrictBooleanField(required=False)
    time_zone = StrictCharField(required=False)


class SettingsSerializer(SettingsChangeSerializer):
    retention_choices = serializers.ListField(child=serializers.IntegerField(allow_null=True))
    note_limit = serializers.IntegerField()
    memory_enabled = serializers.BooleanField(help_text="The owner's switch.")
    allow_outside_models = serializers.BooleanField(help_text="The owner's switch.")


class SettingsView(BaseAPIView):
    @open_to(CHAT, READ)
    @extend_schema(responses=SettingsSerializer)
    def get(self, request: Request) -> Response:
        """The person's settings, and what the owner and their plan allow."""
        return Response(preferences.read(self.actor))

    @extend_schema(request=SettingsChangeSerializer, responses=SettingsSerializer)
    def patch(self, request: Request) -> Response:
        """Change settings. A shorter retention deletes the notes that are past it."""
        preferences.update(self.actor, **self.read(SettingsChangeSerializer))
        return Response(preferences.read(self.actor))
