from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from chats.models import MAX_MESSAGE
from core.api.fields import StrictBooleanField, StrictCharField, StrictIntegerField, StrictUUIDField
from memory.api.serializers import NoteSerializer
from memory.policy import Reason
from providers.serializers import LanguageModelSerializer

MAX_RECALL = 100


class MessageForModelSerializer(serializers.Serializer):
    message = StrictCharField(max_length=MAX_MESSAGE, trim_whitespace=False, allow_blank=True)
    model = LanguageModelSerializer()


class QuerySerializer(serializers.Serializer):
    query = StrictCharField(max_length=MAX_MESSAGE)
    model = LanguageModelSerializer()
    project = StrictUUIDField(required=False, allow_null=True)
    limit = StrictIntegerField(min_value=1, max_value=MAX_RECALL, default=5)


class WithheldSerializer(serializers.Serializer):
    withheld = serializers.ChoiceField(list(Reason), allow_null=True, help_text="Why no notes are given.")


class RecallSerializer(WithheldSerializer):
    results = NoteSerializer(many=True)


class EventSerializer(serializers.Serializer):
    type = serializers.ChoiceField(["saved", "refused", "forget"])
    note = NoteSerializer(required=False)
    undo = serializers.CharField(required=False)
    outcome = serializers.CharField(required=False)
    replaced = serializers.CharField(required=False, allow_null=True)
    code = serializers.CharField(required=False)
    detail = serializers.CharField(required=False)
    matches = NoteSerializer(many=True, required=False)


class TurnSerializer(WithheldSerializer):
    instructions = serializers.CharField(help_text="The project's. They lead the prompt.")
    standing = serializers.CharField(help_text="For the start of the prompt. The same on every turn.")
    recalled = serializers.CharField(help_text="For the end of the prompt.")
    sent = serializers.ListField(child=serializers.UUIDField())
    withhold_answers = serializers.BooleanField(
        help_text="If true, leave other models' answers out of the prompt. They may quote notes."
    )
    events = EventSerializer(many=True)
    message = serializers.UUIDField(allow_null=True, help_text="The id under which the message was recorded.")


class ChatSwitchesSerializer(serializers.Serializer):
    enabled = StrictBooleanField(required=False)
    send_outside = StrictBooleanField(
        required=False, help_text="Consent to one outside connection: that of `model`, else that of the last turn."
    )


class ModelNameSerializer(serializers.Serializer):
    model = StrictCharField(max_length=300, required=False, help_text="The name of the model that is asked about.")


@extend_schema_serializer(component_name="ChatSwitches")
class ChatMemoryChangeSerializer(ChatSwitchesSerializer):
    model = LanguageModelSerializer(required=False, help_text="The model that the consent and the answer are about.")


class ListedNoteSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    text = serializers.CharField()
    kind = serializers.CharField()
    pinned = serializers.BooleanField()
    reason = serializers.CharField(help_text="standing, recalled, waiting, no_room, no_turn_yet, or as `withheld`.")
    detail = serializers.CharField()


class QuotedSerializer(serializers.Serializer):
    chat = serializers.UUIDField()
    title = serializers.CharField()
    message = serializers.UUIDField()


class ChatMemorySerializer(ChatSwitchesSerializer, WithheldSerializer):
    temporary = serializers.BooleanField()
    model = serializers.CharField(allow_null=True, help_text="The last turn's, if the owner has connected it.")
    detail = serializers.CharField(help_text="`withheld`, as a sentence.")
    asks_consent = serializers.BooleanField(help_text="Whether to offer Send for this chat.")
    damaged = serializers.IntegerField(help_text="How many of the person's notes are damaged, and so left out.")
    waiting = serializers.IntegerField(help_text="How many notes a refresh would bring.")
    sent = ListedNoteSerializer(many=True)
    not_sent = ListedNoteSerializer(many=True)
    quoted = QuotedSerializer(many=True, help_text="Past messages that `search_past_chats` gave the model excerpts of.")
    exact_text = serializers.CharField(help_text="`standing` and `recalled`, with a gap for each note removed since.")
    standing = serializers.CharField()
    recalled = serializers.CharField()


class RememberThisSerializer(serializers.Serializer):
    text = StrictCharField()
    message = StrictUUIDField(required=False, allow_null=True)
