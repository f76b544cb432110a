from rest_framework import serializers

from core.api.fields import StrictCharField


class ConfirmSerializer(serializers.Serializer):
    confirm = StrictCharField(default="", allow_blank=True, help_text="DELETE")
