from django import template
from django.forms import BaseForm
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html

from accounts.models import Installation
from accounts.views.sign_in import PASSWORD_HELP

register = template.Library()


@register.simple_tag(takes_context=True)
def link(context: Context, name: str, label: str, under: bool = False) -> str:
    """Render a menu link. It is marked as current on its own page or, with `under`, on any page below it."""
    url, path = reverse(name), context["request"].path
    is_below = (under and path.startswith(url)) or (name == "account" and path.startswith("/accounts/"))
    current = "page" if path == url else "true" if is_below else "false"
    return format_html('<a href="{}" aria-current="{}">{}</a>', url, current, label)


@register.filter
def reworded(form: BaseForm | str) -> BaseForm | str:
    """Relabel a django-allauth form to match this site's forms."""
    for field in form if isinstance(form, BaseForm) else ():
        field.field.widget.attrs.pop("placeholder", None)
        field.label = "E-mail address" if field.name in ("login", "email") else str(field.label).capitalize()
        if field.name == "password1":
            field.help_text = PASSWORD_HELP
    return form


@register.simple_tag
def sign_up_is_open() -> bool:
    return Installation.current().open_sign_up
