"""Django's test client, sending each request over HTTP to the ASGI application that production serves."""

import atexit
import http.client
from contextlib import ExitStack
from functools import cache
from types import SimpleNamespace
from urllib.parse import quote

from django import test
from django.conf import settings
from django.http import HttpResponse

from tests.support.server import in_thread

CSRF = "a" * 32


@cache
def port():
    """Of the one web server of this process, which uses the tests' database."""
    from config.asgi import application

    atexit.register((stack := ExitStack()).close)
    return stack.enter_context(in_thread(application, lifespan="auto"))


class Client(test.Client):
    """Sends a CSRF token as a page would, unless it is made with `enforce_csrf_checks`."""

    def __init__(self, enforce_csrf_checks=False, **options):
        super().__init__(**options)
        self.handler, self.sends_csrf = self.over_http, not enforce_csrf_checks

    def over_http(self, environ):
        named = {name[5:]: value for name, value in environ.items() if name.startswith("HTTP_")}
        named |= {name: environ[name] for name in ["CONTENT_TYPE"] if name in environ}
        headers = {"HOST": "testserver"} | {name.replace("_", "-"): value for name, value in named.items()}
        if self.sends_csrf:
            headers["COOKIE"] += f"; {settings.CSRF_COOKIE_NAME}={CSRF}"
            headers["X-CSRFTOKEN"] = CSRF
        target = quote(environ["PATH_INFO"].encode("latin-1"))
        if query := environ.get("QUERY_STRING"):
            target += "?" + quote(query.encode("latin-1"), safe="%&=+")
        body = environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))

        connection = http.client.HTTPConnection("127.0.0.1", port(), timeout=300)
        try:
            connection.request(environ["REQUEST_METHOD"], target, body, headers)
            answer = connection.getresponse()
            response = HttpResponse(answer.read(), status=answer.status)
        finally:
            connection.close()
        del response["Content-Type"]
        for name, value in answer.getheaders():
            if name.lower() == "set-cookie":
                response.cookies.load(value)
            else:
                response[name] = value
        response.url = response.get("Location")
        response.wsgi_request = SimpleNamespace()
        return response
