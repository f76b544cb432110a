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

PAGE_SIZE = 50


def owner_page(*methods: str) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @page(*methods)
        @wraps(view)
        def wrapper(request: HttpRequest, actor: Actor, **path: Any) -> HttpResponse:
            actions.require_owner(actor)
            return view(request, actor, **path)

        return wrapper

    return decorate


def saved(request: HttpRequest, url_name: str, message: str = "Saved.") -> HttpResponse:
    messages.success(request, message)
    return redirect(f"console:{url_name}")
