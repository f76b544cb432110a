"""What `doctor` looks at. A check changes nothing, and each fault comes with its fix."""

import shutil
import stat
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from redis import Redis, RedisError

from accounts.models import Installation
from console.statistics import LOW_DISK, WORKER_LATE
from core import jobs, master_key
from language import custom_models, embedder
from memory import reembedding
from ops import damage, startup
from providers.models import Connection


class Severity(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAULT = "fault"


@dataclass(frozen=True)
class Finding:
    level: Severity
    text: str
    fix: str = ""


Findings = Iterator[Finding]


def run() -> Iterator[tuple[str, Finding]]:
    """The checks that read the data are left out once the database or the key has failed."""
    alone: dict[str, Callable[[], Findings]] = {"Disk": disk, "Model": model, "Queue": queue, "Deployment": deployment}
    for name, check in alone.items():
        yield from ((name, finding) for finding in check())
    for name, check in {
        "Database": database,
        "Key": key,
        "Worker": worker,
        "Model servers": servers,
        "Data": data,
    }.items():
        findings = list(check())
        yield from ((name, finding) for finding in findings)
        if check in (database, key) and any(finding.level is Severity.FAULT for finding in findings):
            return


def disk() -> Findings:
    folder = next(path for path in (settings.HOME, *settings.HOME.parents) if path.exists())
    free = shutil.disk_usage(folder).free
    text = f"{filesizeformat(free)} free for {settings.HOME}.".replace("\xa0", " ")
    if free > LOW_DISK:
        yield Finding(Severity.OK, text)
    else:
        yield Finding(Severity.FAULT, text, "Free some space, or move the data folder and set REMEMBRANCER_HOME.")


def model() -> Findings:
    if not embedder.is_downloaded() or (
        settings.EMBEDDING_MODEL and custom_models.needs_download(settings.EMBEDDING_MODEL)
    ):
        yield Finding(
            Severity.FAULT, "The embedding model is not here.", "Run `remembrancer serve` once with a network."
        )
        return
    try:
        startup.prepare_model()
    except CommandError as error:
        yield Finding(Severity.FAULT, "It does not load.", str(error))
    else:
        yield Finding(Severity.OK, f"{settings.EMBEDDING_MODEL or embedder.MODEL} loads.")


def queue() -> Findings:
    if not settings.REDIS_URL:
        yield Finding(Severity.OK, f"In the folder {settings.QUEUE_FOLDER}.")
        return
    try:
        with Redis.from_url(settings.REDIS_URL, socket_connect_timeout=3, socket_timeout=3) as client:
            client.ping()
    except RedisError as error:
        yield Finding(Severity.FAULT, f"Redis fails, so jobs wait: {error}", "Start Redis, or correct REDIS_URL.")
    else:
        yield Finding(Severity.OK, "Redis answers.")


def deployment() -> Findings:
    faults = {
        Finding(
            Severity.WARNING,
            "The public address is plain HTTP, so passwords and notes cross the network in the clear.",
            "Put a proxy with HTTPS in front, and start REMEMBRANCER_URL with https://.",
        ): settings.PUBLIC_URL and not settings.IS_HTTPS,
        Finding(
            Severity.WARNING,
            "No proxy is trusted, so everyone behind it shares one allowance of sign-in attempts.",
            "Set REMEMBRANCER_TRUSTED_PROXIES to the proxy's address.",
        ): settings.IS_HTTPS and not settings.TRUSTED_PROXIES,
        Finding(
            Severity.WARNING,
            "Every client is trusted to say what its own address is.",
            "Set REMEMBRANCER_TRUSTED_PROXIES to the proxy's address, not *.",
        ): "*" in settings.TRUSTED_PROXIES,
        Finding(
            Severity.WARNING,
            "On PostgreSQL without Redis, each web process counts rate limits alone.",
            "Set REDIS_URL before you run more than one.",
        ): settings.DATABASE_URL and not settings.REDIS_URL,
        Finding(
            Severity.WARNING, "The API has no rate limit.", "Unset REMEMBRANCER_RATE_LIMIT."
        ): not settings.RATE_LIMIT,
        Finding(
            Severity.WARNING, "The signing key is short.", "Give REMEMBRANCER_SECRET_KEY 32 or more random characters."
        ): len(settings.SECRET_KEY) < 32,
    }
    found = [finding for finding, holds in faults.items() if holds]
    yield from found or [Finding(Severity.OK, f"Answers to {', '.join(settings.ALLOWED_HOSTS)}.")]


def database() -> Findings:
    start = "Run `remembrancer serve`, or check REMEMBRANCER_HOME and DATABASE_URL."
    restore = "Restore a backup into an empty folder with `remembrancer restore`."
    on_sqlite = connection.vendor == "sqlite"
    try:
        if not startup.has_data():
            yield Finding(Severity.FAULT, "There is no installation here yet.", start)
        elif on_sqlite and (verdict := connection.cursor().execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            yield Finding(Severity.FAULT, f"The file is damaged: {verdict}", restore)
        elif not startup.is_migrated():
            yield Finding(Severity.FAULT, "It has yet to be migrated to this version.", start)
        else:
            yield Finding(Severity.OK, f"{connection.display_name} answers, and is migrated.")
    except DatabaseError as error:
        fix = restore if on_sqlite else "Start PostgreSQL, or correct DATABASE_URL."
        yield Finding(Severity.FAULT, str(error).partition("\n")[0], fix)
    except CommandError as error:
        yield Finding(Severity.FAULT, "It is newer than this program.", str(error))


def key() -> Findings:
    master = master_key.current()
    try:
        startup.check_key()
    except CommandError as error:
        yield Finding(Severity.FAULT, "The data does not open.", str(error))
        return
    yield Finding(Severity.OK, f"The master key in {master.source} opens the data.")
    if len(master.parts) > 1:
        yield Finding(Severity.WARNING, "A change of key is unfinished.", "Run `remembrancer rotate-key`.")
    if master.in_file and stat.S_IMODE(master.path.stat().st_mode) & 0o077:
        yield Finding(Severity.WARNING, "Other users can read the key file.", f"Run `chmod 600 {master.path}`.")
    for retired in sorted(settings.HOME.glob("retired-*.key")):
        yield Finding(
            Severity.WARNING, f"An earlier key is in {retired}.", "Move it to where you keep keys for backups."
        )


def worker() -> Findings:
    seen = Installation.current().worker_seen_at
    due = sum(job.people().count() for job in jobs.JOBS.values())
    text = f"Last seen {naturaltime(seen) if seen else 'never'}. Jobs due: {due:,}.".replace("\xa0", " ")
    if seen and timezone.now() - seen < WORKER_LATE:
        yield Finding(Severity.OK, text)
    else:
        yield Finding(Severity.WARNING, text, "Run `remembrancer serve`, or `remembrancer worker` and `scheduler`.")


def servers() -> Findings:
    """As they were when last asked."""
    for name, fault in Connection.objects.exclude(fault="").values_list("name", "fault"):
        yield Finding(Severity.WARNING, f"{name}: {fault}", "Check its address and key in the owner console.")


def data() -> Findings:
    if outdated := reembedding.outdated().count():
        yield Finding(
            Severity.WARNING, f"Accounts on an earlier embedding model: {outdated:,}.", "Run `remembrancer reembed`."
        )
    found = list(damage.find())
    for each in found:
        removal = ", or remove just this with `remembrancer doctor --remove-damaged`" if each.remove else ""
        yield Finding(Severity.FAULT, f"Damaged: {each.what}.", f"Restore a backup{removal}.")
    if not found:
        yield Finding(Severity.OK, "Every key, note and message opens.")
