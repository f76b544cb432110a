"""With rediss://, Celery, the cache and doctor all verify the server's certificate and host name."""

import subprocess

import pytest

from tests.support import engines
from tests.support.operations import fails, succeeds
from tests.support.server import Server, throwaway

pytestmark = pytest.mark.own_servers
WHO_CONNECTS = """
from contextlib import suppress
from django.core.cache import cache
from kombu.exceptions import OperationalError
from config.celery import app
from ops import doctor

for name, broker in {"worker": app.connection_for_read(), "sender": app.connection_for_write()}.items():
    with suppress(OperationalError):
        broker.ensure_connection(max_retries=0)
        print(name)
cache.set("probe", 1)
if cache.local.get("probe") is None:
    print("cache")
if "Redis answers" in str(list(doctor.queue())):
    print("doctor")
"""


class TLSRedisServer(engines.RedisServer):
    """Its self-signed certificate names 127.0.0.1, and not localhost."""

    def __init__(self, folder):
        super().__init__(folder)
        self.certificate = folder / "cert.pem"
        make = "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -keyout key.pem -out cert.pem -subj /CN=test"
        subprocess.run([*make.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=folder, check=True)
        self.command += f"--port 0 --tls-port {self.port} --tls-auth-clients no".split()
        self.command += ["--tls-cert-file", "cert.pem", "--tls-key-file", "key.pem"]
        self.url = self.url_for("127.0.0.1", "ssl_ca_certs={ca}")

    def url_for(self, host, options):
        return f"rediss://:{self.password}@{host}:{self.port}/0?{options.format(ca=self.certificate)}".rstrip("?")


@pytest.fixture(scope="module")
def tls_redis(installed):
    with throwaway(TLSRedisServer) as server:
        yield server


@pytest.mark.parametrize(
    ("host", "options", "connects"),
    [
        ("127.0.0.1", "", False),
        ("127.0.0.1", "ssl_ca_certs={ca}", True),
        ("localhost", "ssl_ca_certs={ca}", False),
        ("localhost", "ssl_ca_certs={ca}&ssl_check_hostname=no", True),
        ("127.0.0.1", "ssl_check_hostname=false", False),
        ("localhost", "ssl_cert_reqs=none", True),
        ("127.0.0.1", "ssl_ca_certs={ca}&ssl_cert_reqs=CERT_REQUIRED", True),
    ],
)
def test_every_client_connects_or_none_does(host, options, connects, tls_redis, tmp_path):
    site = Server(tmp_path, REDIS_URL=tls_redis.url_for(host, options))
    connected = succeeds(site, "shell", "--no-imports", "--command", WHO_CONNECTS).split()
    assert connected == (["worker", "sender", "cache", "doctor"] if connects else [])


def test_an_unknown_level_of_checking_stops_the_start(tmp_path):
    site = Server(tmp_path, REDIS_URL="rediss://127.0.0.1:1/0?ssl_cert_reqs=yes")
    assert "ssl_cert_reqs in REDIS_URL should be one of" in fails(site, "doctor")
