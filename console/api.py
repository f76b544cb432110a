from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.base import BaseAPIView
from accounts.models import NOTE_LIMITS, Installation
from console import actions
from core.api.fields import StrictBooleanField, StrictCharField, StrictChoiceField, StrictIntegerField


class OrganisationSerializer(serializers.Serializer):
    memory_enabled = StrictBooleanField(required=False)
    allow_outside_models = StrictBooleanField(required=False)
    note_limit = StrictIntegerField(required=False, validators=NOTE_LIMITS)
    new_accounts_use_memory = StrictBooleanField(required=False)
    open_sign_up = StrictBooleanField(required=False)
    learn_when = StrictChoiceField(Installation.LearnWhen.values, required=False)
    learning_model = StrictCharField(
        max_length=300,
        required=False,
        allow_blank=True,
        help_text="A connected model's name. Empty for the built-in learner.",
    )
    learning_focus = StrictChoiceField(Installation.Focus.values, required=False)
    learning_guidance = StrictCharField(max_length=2000, required=False, allow_blank=True)


class OwnerAPIView(BaseAPIView):
    def initial(self, request: Request, *args: object, **kwargs: object) -> None:
        super().initial(request, *args, **kwargs)
        actions.require_owner(self.actor)


class OrganisationView(OwnerAPIView):
    @extend_schema(responses=OrganisationSerializer)
    def get(self, request: Request) -> Response:
        """The installation's settings. For owners."""
        return Response(actions.read_settings(self.actor))

    @extend_schema(request=OrganisationSerializer, responses=OrganisationSerializer)
    def patch(self, request: Request) -> Response:
        """Change the installation's settings. For owners."""
        actions.change_settings(self.actor, **self.read(OrganisationSerializer))
        return Response(actions.read_settings(self.actor))
