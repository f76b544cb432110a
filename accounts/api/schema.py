"""Adds what all endpoints share to the OpenAPI schema: tokens, their scopes and the error format."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers


class ErrorSerializer(serializers.Serializer):
    code = serializers.CharField()
    detail = serializers.CharField()
    lines = serializers.ListField(child=serializers.DictField(), required=False, help_text="An import's failing lines.")


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = "accounts.api.authentication.BearerAuthentication"
    name = "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class BaseSchema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        from accounts.api.base import scopes_of  # Django REST framework imports this module while it defines views.

        operation = super().get_operation(*args, **kwargs)
        if operation:
            scopes = ", ".join(scopes_of(self.view, self.method))
            operation["description"] = f"{operation.get('description', '')}\n\nToken scopes: {scopes}.".strip()
            for status, meaning in (("4XX", "Refused. Nothing was changed."), ("503", "Storage has failed.")):
                operation["responses"][status] = self._get_response_for_code(
                    OpenApiResponse(ErrorSerializer, meaning), status
                )
        return operation
