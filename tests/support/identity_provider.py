"""An OpenID Connect provider on loopback, which vouches for whoever it is told to."""

import json
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT = "remembrancer"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url, address = self.server.url, urlsplit(self.path)
        if address.path == "/authorize":
            query = dict(parse_qsl(address.query))
            self.server.nonce = {"nonce": query["nonce"]} if "nonce" in query else {}
            self.answer(
                302, {}, Location=f"{query['redirect_uri']}?{urlencode({'code': 'c', 'state': query['state']})}"
            )
        elif address.path == "/userinfo":
            self.answer(200, self.server.claims)
        else:
            endpoints = {"authorization": "authorize", "token": "token", "userinfo": "userinfo"}
            found = {f"{name}_endpoint": f"{url}/{path}" for name, path in endpoints.items()}
            self.answer(200, found | {"issuer": url, "jwks_uri": f"{url}/keys"})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        now = int(time.time())
        claims = (
            self.server.claims
            | self.server.nonce
            | {"iss": self.server.url, "aud": CLIENT, "iat": now, "exp": now + 300}
        )
        tokens = {"access_token": "a", "token_type": "Bearer", "id_token": jwt.encode(claims, "k" * 32)}
        self.answer(200 if form.get("code_verifier") else 400, tokens)

    def answer(self, status, body, **headers):
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *args):
        pass


@contextmanager
def running():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
