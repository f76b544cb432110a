from typing import Any

from django import forms

from accounts.models import Installation, Plan, SharedApp
from core.forms import EditForm
from providers import catalogue


class SettingsForm(EditForm, forms.ModelForm):
    class Meta:
        model = Installation
        fields = [
            "memory_enabled",
            "allow_outside_models",
            "new_accounts_use_memory",
            "open_sign_up",
            "default_plan",
            "note_limit",
        ]
        labels = {
            "memory_enabled": "Memory for everyone",
            "allow_outside_models": "Notes to outside models",
            "new_accounts_use_memory": "New accounts start with memory",
            "open_sign_up": "Anyone can sign up",
            "default_plan": "Plan for new accounts",
        }
        help_texts = {
            "memory_enabled": "When off, nothing is recalled and nothing new is stored. People can still review, edit, "
            "export and delete their notes.",
            "allow_outside_models": "When on, each person chooses. When off, notes go only to models that you "
            "connected as running on your machines.",
            "note_limit": "For each person whose plan sets none, up to 10,000. Lowering it deletes nothing.",
            "new_accounts_use_memory": "When off, each person has to switch memory on.",
            "open_sign_up": "When off, only people with an invitation link can make an account.",
        }


class NewPlanForm(forms.ModelForm):
    class Meta:
        model = Plan
        fields = [
            "name",
            "note_limit",
            "offers_30_days",
            "offers_90_days",
            "offers_until_deleted",
            "includes_past_chats",
            "upgrade_message",
        ]
        labels = {
            "offers_30_days": "Offers keeping memories for 30 days",
            "offers_90_days": "Offers keeping memories for 90 days",
            "offers_until_deleted": "Offers keeping memories until deleted",
            "includes_past_chats": "Includes past-chat search",
        }
        help_texts = {
            "note_limit": "Leave it empty to use the installation's.",
            "offers_until_deleted": "New accounts start with the longest time offered. People who have chosen a time "
            "keep it, so no change here deletes a note.",
            "upgrade_message": "Shown when someone asks for what this plan lacks.",
        }


class PlanForm(EditForm, NewPlanForm):
    pass


class InviteForm(forms.Form):
    email = forms.EmailField(label="E-mail address")
    plan = forms.ModelChoiceField(
        Plan.objects.order_by("name"), required=False, empty_label="The plan for new accounts"
    )
    as_owner = forms.BooleanField(label="As an owner", required=False)


class PersonForm(EditForm, forms.Form):
    plan = forms.ModelChoiceField(Plan.objects.order_by("name"), empty_label=None)
    is_owner = forms.BooleanField(
        label="Owner",
        required=False,
        help_text="Can use this console. Taking the role away ends their open invitations.",
    )
    suspended = forms.BooleanField(
        required=False,
        help_text="They are signed out and cannot sign in. None of their tokens or apps work. Their notes stay.",
    )


class SharedAppForm(forms.ModelForm):
    signing_secret = forms.CharField(
        required=False,
        min_length=32,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="For Open WebUI, if you set its FORWARD_USER_INFO_HEADER_JWT_SECRET: the same value. Only its signed "
        "token then names a person, so the key alone reaches nobody's notes.",
    )

    class Meta:
        model = SharedApp
        fields = ["name", "kind", "signing_secret"]
        help_texts = {"name": "People see it when they allow the app, and beside its chats."}


class LearningForm(EditForm, forms.ModelForm):
    learning_model = forms.ChoiceField(
        label="Learner",
        required=False,
        help_text="A model reads what people write and their nearest notes. Where someone keeps their notes from "
        "outside models, or the model fails, the built-in learner serves.",
    )

    class Meta:
        model = Installation
        fields = ["learn_when", "learning_model", "learning_focus", "learning_guidance"]
        labels = {"learn_when": "When to learn", "learning_focus": "Focus", "learning_guidance": "Your guidance"}
        widgets = {"learning_guidance": forms.Textarea({"rows": 4})}
        help_texts = {
            "learn_when": "A reply never waits for it. Waiting for a pause makes fewer requests to a model.",
            "learning_focus": "What a model attends to most. Legal: jurisdiction, courts, practice areas, citation "
            "style. Writing: field, languages, style, spelling. Engineering: role, tools, standing decisions. "
            "The built-in learner looks for all of these.",
            "learning_guidance": "Added to a model's instructions. It cannot switch off a check.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        models = {
            name: f"{name} ({'on your machines' if served.model.local else 'outside'})"
            for name, served in catalogue.served(self.instance).items()
        }
        if chosen := self.instance.learning_model:
            models.setdefault(chosen, f"{chosen} (no longer connected, so the built-in learner serves)")
        self.fields["learning_model"].choices = [("", "Built in: needs no model"), *models.items()]  # type: ignore[attr-defined]
