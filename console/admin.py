"""Django's admin: accounts, plans and the log. It shows nobody's content, and cannot change how anyone signs in."""

from typing import Any, cast

from allauth.account.decorators import secure_admin_login
from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.actor import Actor
from accounts.models import AuditEntry, Person, Plan
from console import actions
from console.forms import PlanForm
from core.exceptions import Refusal
from core.forms import EditForm

site = admin.AdminSite()
site.site_header = site.site_title = "Remembrancer admin"
# The admin uses the site's sign-in page, which asks for the second factor.
site.login = secure_admin_login(site.login)  # type: ignore[method-assign]


class BaseAdmin(admin.ModelAdmin):
    """Adding and deleting are left to the console, which logs them."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changeform_view(request, *args, **kwargs)
        except Refusal as refusal:
            messages.error(request, refusal.detail)
            return redirect(request.path)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # By default the admin filters on any column, which would reveal a password's hash one character at a time.
        return lookup in ("is_owner__exact", "is_active__exact", "plan__id__exact")


class PersonAdminForm(EditForm, forms.ModelForm):
    pass


@admin.register(Person, site=site)
class PersonAdmin(BaseAdmin):
    form = PersonAdminForm
    list_display = ("email", "plan", "is_owner", "is_active", "created_at", "last_login")
    fields = list_display
    readonly_fields = [name for name in list_display if name != "plan"]
    list_filter = ["is_owner", "is_active", "plan"]
    search_fields = ordering = ["email"]

    def save_model(self, request: HttpRequest, obj: Person, form: Any, change: bool) -> None:
        actions.change_person(_actor(request), obj.pk, **form.changed_values)

    def log_change(self, request: HttpRequest, obj: Any, message: Any) -> Any:
        """Log nothing here, because the admin's own log would keep the address after the account has been erased."""


@admin.register(Plan, site=site)
class PlanAdmin(BaseAdmin):
    form = PlanForm
    list_display = ["name", "note_limit", "includes_past_chats"]

    def save_model(self, request: HttpRequest, obj: Plan, form: Any, change: bool) -> None:
        actions.save_plan(_actor(request), obj.pk, **form.changed_values)


@admin.register(AuditEntry, site=site)
class AuditAdmin(BaseAdmin):
    list_display = ["at", "owner", "action", "subject"]
    search_fields = ["owner", "action", "subject"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def _actor(request: HttpRequest) -> Actor:
    return Actor(cast(Person, request.user))
