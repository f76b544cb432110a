from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.actor import Actor
from accounts.decorators import page
from console import actions
from core.views import View


def owner_page(*methods: str) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @page(*methods)
        @wraps(view)
        def for_owners(request: HttpRequest, actor: Actor, **path: Any) -> HttpResponse:
            actions.require_owner(actor)
            return view(request, actor, **path)

        return for_owners

    return decorate


def saved(request: HttpRequest, then: str, said: str = "Saved.") -> HttpResponse:
    messages.success(request, said)
    return redirect(f"console:{then}")


PAGE_SIZE = 50
