from typing import Any
from uuid import UUID

from django import forms

from memory.erasing import RETENTION_DAYS
from memory.models import MAX_ROOM, Kind, OutsideModels
from projects.models import Project

ACCOUNT = "account"


class PlacedForm(forms.Form):
    """A form about the account's notes or one project's."""

    project = forms.UUIDField(required=False, widget=forms.HiddenInput)


class NoteForm(forms.Form):
    text = forms.CharField(label="Note", widget=forms.Textarea({"rows": 2, "data-one-line": True, "data-limit": 240}))
    kind = forms.TypedChoiceField(choices=[("", "Pick for me"), *Kind.choices], required=False, empty_value=None)
    project = forms.TypedChoiceField(label="Used in", required=False, coerce=UUID, empty_value=None)
    keep_anyway = forms.BooleanField(required=False)

    def __init__(self, *args: Any, projects: list[Project], **options: Any) -> None:
        super().__init__(*args, **options)
        self.has_places = bool(projects)
        self.fields["project"].choices = [("", "All chats"), *((p.pk, p.name) for p in projects)]  # type: ignore[attr-defined]

    @property
    def may_keep_anyway(self) -> bool:
        return self.has_error("__all__", "sensitive")


class FilterForm(forms.Form):
    q = forms.CharField(required=False)
    kind = forms.ChoiceField(choices=Kind.choices, required=False)
    place = forms.RegexField(rf"^({ACCOUNT}|[0-9a-f-]{{36}})$", required=False)
    in_project = forms.BooleanField(required=False)
    since = forms.FloatField(required=False)
    more = forms.ChoiceField(choices=Kind.choices, required=False)

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        # Each field holds the number of rows shown for its kind.
        self.fields |= {kind: forms.IntegerField(min_value=0, required=False) for kind in Kind.values}


class SwitchesForm(forms.Form):
    """Changes one setting at a time, so that a stale page cannot revert the others."""

    use_memory = forms.BooleanField(required=False)
    include_sensitive = forms.BooleanField(required=False)
    search_past_chats = forms.BooleanField(required=False)
    outside_models = forms.ChoiceField(choices=OutsideModels.choices)
    room_tokens = forms.IntegerField(min_value=0, max_value=MAX_ROOM)

    def __init__(self, *args: Any, only: str) -> None:
        super().__init__(*args)
        self.fields = {name: field for name, field in self.fields.items() if name == only}


class RetentionForm(forms.Form):
    days = forms.TypedChoiceField(
        choices=[(n, n) for n in RETENTION_DAYS], coerce=int, required=False, empty_value=None
    )
    confirmed = forms.BooleanField(required=False)


class UndoForm(forms.Form):
    undo = forms.CharField()


class PinForm(forms.Form):
    pinned = forms.BooleanField(required=False)


class RestoreForm(forms.Form):
    version = forms.IntegerField()
