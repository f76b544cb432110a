from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse

from accounts.actor import Actor
from accounts.decorators import page
from core.forms import EditForm
from core.views import ConfirmForm, ask_to_confirm, attempt, bound, cleaned, done, go_to
from projects import actions, queries
from projects.models import MAX_NAME, Project


class NewProjectForm(forms.Form):
    name = forms.CharField(max_length=MAX_NAME)


class ProjectForm(EditForm, NewProjectForm):
    instructions = forms.CharField(
        required=False,
        widget=forms.Textarea({"rows": 4}),
        help_text="They lead every chat in this project and, like your message, go to whichever model you choose.",
    )


class ScopeForm(forms.Form):
    memory_scope = forms.ChoiceField(choices=Project.MemoryScope.choices)


@page("GET", "POST")
def project_list(request: HttpRequest, actor: Actor) -> HttpResponse:
    form = bound(request, NewProjectForm)
    if created := attempt(form, lambda name: actions.create(actor, name)):
        return redirect("project", created.pk)
    return render(request, "projects/list.html", {"form": form, "projects": queries.by_name(actor)})


@page("GET", "POST")
def project(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    found = queries.get(actor, id)
    form = bound(request, ProjectForm, initial=queries.describe(found))
    if attempt(form, lambda **values: actions.update(actor, id, **values)):
        messages.success(request, "The project is saved.")
        return redirect("project", id)
    return render(request, "projects/project.html", {"project": found, "form": form})


@page("POST")
def set_scope(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    actions.update(actor, id, **cleaned(ScopeForm(request.POST)))
    return done(request, "parts/notice.html", {"said": "Saved. No note was deleted."})


@page("GET", "POST")
def delete(request: HttpRequest, actor: Actor, id: UUID) -> HttpResponse:
    counts = queries.counts(actor, queries.get(actor, id))
    form = bound(request, ConfirmForm)
    if attempt(form, lambda confirm: actions.delete(actor, id, confirm)):
        messages.success(request, "The project is deleted.")
        return go_to(reverse("projects"))
    notes, chats = counts["notes"], counts["chats"]
    warning = (
        f"This deletes the project with its {notes:,} note{pluralize(notes)} and {chats:,} chat{pluralize(chats)}, "
        "and revokes its tokens. Nothing moves to your account, and it cannot be undone."
    )
    return ask_to_confirm(request, form, "Delete project", warning)
