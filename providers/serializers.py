from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from core.api.fields import StrictCharField, StrictChoiceField, StrictIntegerField
from providers.models import Connection


class ConnectedModelSerializer(serializers.Serializer):
    name = serializers.CharField()
    context_window = serializers.IntegerField(allow_null=True)
    location = serializers.ChoiceField(Connection.Location.values)
    connection = serializers.CharField()


@extend_schema_serializer(component_name="Model")
class LanguageModelSerializer(serializers.Serializer):
    name = StrictCharField(max_length=300)
    context_window = StrictIntegerField(min_value=0, required=False, allow_null=True, help_text="4,096 if unknown.")
    location = StrictChoiceField(["local", "outside"], required=False, allow_null=True, help_text="Outside if unknown.")
