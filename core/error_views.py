"""The error views, which belong to no app."""

import sys

from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.decorators.csrf import csrf_exempt

from core.exceptions import STORAGE_FAILURES


@csrf_exempt
def no_such_call(request: HttpRequest) -> HttpResponse:
    """Without this, a path that lacks its last slash would be redirected, and a POST would arrive as a GET."""
    return _error(request, 404, "not_found", "Not found", "There is no such call or object. Paths end with a slash.")


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        detail = "Remembrancer does not answer to this host name. Its owner can set REMEMBRANCER_URL to this address."
        return _error(request, 400, "unknown_host", "Unknown address", detail)
    return _error(request, 400, "invalid", "Bad request", "The request could not be understood.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 403, "forbidden", "Not allowed", "Your account cannot open this page.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _error(request, 403, "forbidden", "Page out of date", "Nothing was changed. Reload the page and try again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _error(request, 404, "not_found", "Not found", "There is no such page. It may have been deleted.")


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), STORAGE_FAILURES):
        detail = "Nothing was changed. Try again shortly. If it lasts, the owner can run remembrancer doctor."
        return _error(request, 503, "unavailable", "Storage is failing", detail)
    return _error(request, 500, "server_error", "Something went wrong", "The fault is the server's, and is in its log.")


def _error(request: HttpRequest, status: int, code: str, title: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/") or request.headers.get("HX-Request"):
        return JsonResponse({"code": code, "detail": detail}, status=status)
    # Rendered without the request, so that it needs neither the session nor the database.
    return HttpResponse(render_to_string("error.html", {"title": title, "detail": detail}), status=status)
