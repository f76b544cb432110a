from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api.door import Door
from accounts.api.fields import Choice, Flag, Text, Whole
from accounts.models import NOTE_LIMITS, Installation
from console import actions


class OrganisationSerializer(serializers.Serializer):
    memory_enabled = Flag(required=False)
    allow_outside_models = Flag(required=False)
    note_limit = Whole(required=False, validators=NOTE_LIMITS)
    new_accounts_use_memory = Flag(required=False)
    open_sign_up = Flag(required=False)
    learn_when = Choice(Installation.LearnWhen.values, required=False)
    learning_model = Text(
        max_length=300,
        required=False,
        allow_blank=True,
        help_text="A connected model's name. Empty for the built-in learner.",
    )
    learning_focus = Choice(Installation.Focus.values, required=False)
    learning_guidance = Text(max_length=2000, required=False, allow_blank=True)


class OwnerDoor(Door):
    def initial(self, request: Request, *args: object, **kwargs: object) -> None:
        super().initial(request, *args, **kwargs)
        actions.require_owner(self.actor)


class Organisation(OwnerDoor):
    @extend_schema(responses=OrganisationSerializer)
    def get(self, request: Request) -> Response:
        """The installation's settings. For owners."""
        return Response(actions.read_settings(self.actor))

    @extend_schema(request=OrganisationSerializer, responses=OrganisationSerializer)
    def patch(self, request: Request) -> Response:
        """Change the installation's settings. For owners."""
        actions.change_settings(self.actor, **self.read(OrganisationSerializer))
        return Response(actions.read_settings(self.actor))
