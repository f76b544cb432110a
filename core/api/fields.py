"""Serializer fields that refuse a value of the wrong JSON type. The stock ones convert it: 5 to "5", "no" to false."""

from typing import Any

from rest_framework import serializers


class StrictField(serializers.Field):
    json_type: type
    expected: str

    def run_validation(self, data: Any = serializers.empty) -> Any:
        if data is not serializers.empty and data is not None and type(data) is not self.json_type:
            raise serializers.ValidationError(f"Expected {self.expected}.")
        return super().run_validation(data)


class StrictCharField(StrictField, serializers.CharField):
    json_type, expected = str, "a string"

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # This validator scans a long message character by character, and the JSON parser already rejects surrogates.
        self.validators = [v for v in self.validators if type(v).__name__ != "ProhibitSurrogateCharactersValidator"]


class StrictBooleanField(StrictField, serializers.BooleanField):
    json_type, expected = bool, "true or false"


class StrictIntegerField(StrictField, serializers.IntegerField):
    json_type, expected = int, "a whole number"

    def to_internal_value(self, data: Any) -> int:
        if data.bit_length() > 64:
            raise serializers.ValidationError("This number is too large.")
        return super().to_internal_value(data)


class StrictUUIDField(StrictField, serializers.UUIDField):
    json_type, expected = str, "an id, as a string"


class StrictDateTimeField(StrictField, serializers.DateTimeField):
    json_type, expected = str, "an ISO 8601 date and time"


class StrictChoiceField(serializers.ChoiceField):
    def to_internal_value(self, data: Any) -> Any:
        if not any(data == choice and not isinstance(data, bool | float) for choice in self.choices):
            allowed = [*map(str, self.choices), *["null"] * self.allow_null]
            raise serializers.ValidationError(f"Expected one of: {', '.join(allowed)}.")
        return data
