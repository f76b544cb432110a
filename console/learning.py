"""The console's Learning page."""

from functools import partial
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.actor import Actor
from accounts.models import Installation
from accounts.pages.base import attempt, bound
from chats.connections import catalogue
from chats.models import Chat, Message
from console import actions
from console.pages import owner_page, saved


class LearningForm(forms.ModelForm):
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


@owner_page("GET", "POST")
def learning(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = bound(request, LearningForm, instance=Installation.current())
    if attempt(form, partial(actions.change_settings, actor)):
        return saved(request, "learning")
    context = {
        "form": form,
        "title": "Learning",
        "waiting": Message.objects.filter(learning=Message.Learning.WAITING).count(),
        "failing": Chat.objects.filter(learn_at__isnull=False, learn_tries__gt=0).count(),
    }
    return render(request, "console/learning.html", context)
