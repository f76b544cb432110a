"""The console's Learning page."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.actor import Actor
from accounts.models import Installation
from chats.models import Chat, Message
from console import actions
from console.forms import LearningForm
from console.views.base import owner_page, saved
from core.views import attempt, bound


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
