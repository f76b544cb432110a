from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_http_methods

from accounts.actor import Actor
from core.exceptions import Forbidden, NotFound, Refusal
from core.views import View, is_htmx


def page(*methods: str, for_guests: str = "") -> Callable[[View], View]:
    """Turn a function of the request and the actor into a view. A guest must sign in, or sees `for_guests`."""

    def decorate(view: View) -> View:
        @require_http_methods(list(methods))
        @wraps(view)
        def as_actor(request: HttpRequest, **path: Any) -> HttpResponse:
            if not request.user.is_authenticated:
                if is_htmx(request):
                    return HttpResponse(status=401, headers={"HX-Refresh": "true"})
                return render(request, for_guests) if for_guests else redirect_to_login(request.get_full_path())
            person = request.user
            try:
                with timezone.override(person.time_zone):
                    return view(request, Actor(person), **path)
            except Refusal as refusal:
                return _refuse(request, refusal)

        return as_actor

    return decorate


def _refuse(request: HttpRequest, refusal: Refusal) -> HttpResponse:
    if is_htmx(request):
        return JsonResponse(refusal.as_dict(), status=refusal.status)
    if isinstance(refusal, NotFound):
        raise Http404
    if isinstance(refusal, Forbidden):
        raise PermissionDenied
    return render(request, "error.html", {"title": "Nothing was changed", "detail": refusal.detail}, status=400)
