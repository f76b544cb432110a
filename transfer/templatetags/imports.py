"""The import forms, for the pages that show them."""

from typing import Any

from django import template
from django.conf import settings

from projects.models import Project
from transfer.forms import FirstNotesForm, ImportForm

register = template.Library()


@register.inclusion_tag("transfer/import.html")
def import_form(project: Project | None = None) -> dict[str, Any]:
    form = ImportForm(initial={"project": project.pk if project else None}, auto_id="import-%s")
    return {"form": form, "project": project, "import_limit": settings.IMPORT_LIMIT}


@register.inclusion_tag("transfer/first.html")
def first_notes_form() -> dict[str, Any]:
    return {"form": FirstNotesForm()}
