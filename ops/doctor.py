"""Holds the checks of `doctor`. A check changes nothing, and each fault comes with its fix."""

import shutil
import stat
from collections.abc import Callable, Iterator
from datetime import timedelta

from django.conf import settings
from django.contrib.humanize.templatetags.humanize import naturaltime
from django.core.management import CommandError
from django.db import connection
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from redis import Redis, RedisError

from accounts.models import Installation
from console.statistics import LOW_DISK, WORKER_LATE
from core import jobs, master_key
from core.fields import wrapped_fields
from core.models import DeletionReason, PendingRewrite
from core.secure_delete import postgresql
from core.sql import query
from language import custom_models, embedder
from memory import reembedding
from ops import drafts, integrity, schema, sqlite_files, startup, storage_faults
from ops.findings import Finding, Severity
from providers.models import Connection

ERASURE_LATE = timedelta(minutes=10)

Findings = Iterator[Finding]


def run() -> Iterator[tuple[str, Finding]]:
    """Yield each check's name with its findings. Once the database or the key has failed, no data can be read."""
    checks = {
        "Disk": disk,
        "Model": model,
        "Queue": queue,
        "Deployment": deployment,
        "Copies": copies,
        "Database": database,
        "Key": key,
        "Worker": worker,
        "Erasure": erasure,
        "Model servers": servers,
        "Embeddings": embeddings,
        "Data": data,
    }
    for name, check in checks.items():
        findings = _findings_of(check)
        yield from ((name, finding) for finding in findings)
        if check in (database, key) and any(finding.level is Severity.FAULT for finding in findings):
            return


def _findings_of(check: Callable[[], Findings]) -> list[Finding]:
    try:
        if check not in (worker, erasure, servers, embeddings):
            return list(check())
        with integrity.skipping_unloadable_rows():
            return list(check())
        return [Finding(Severity.WARNING, "This check met a row that cannot be read.", "See the findings on the data.")]
    except storage_faults.STORAGE_ERRORS as error:
        return [storage_faults.diagnose(error)]


def disk() -> Findings:
    if fault := storage_faults.probe(settings.HOME):
        yield fault
        return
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
    warnings = {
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
    found = [finding for finding, applies in warnings.items() if applies]
    yield from found or [Finding(Severity.OK, f"Answers to {', '.join(settings.ALLOWED_HOSTS)}.")]


def copies() -> Findings:
    """Look for copies of the database that no erasure reaches."""
    old = storage_faults.sqlite_path()
    if settings.DATABASE_URL and old.exists():
        text = f"DATABASE_URL is set, but {old} is still there. Erasures do not reach it."
        yield Finding(Severity.WARNING, text, f"Once its data is in PostgreSQL, delete {old}*.")
    for folder in drafts.abandoned():
        text = f"An interrupted command left a copy of the database in {folder}, which could not be removed."
        yield Finding(Severity.WARNING, text, f"Delete that folder, and {settings.HOME / folder.name} if it remains.")


def database() -> Findings:
    start = "Run `remembrancer serve`, or check REMEMBRANCER_HOME and DATABASE_URL."
    try:
        if not schema.has_data():
            yield Finding(Severity.FAULT, "There is no installation here yet.", start)
        elif connection.vendor == "sqlite" and (fault := sqlite_files.damaged_page()):
            yield storage_faults.damaged(storage_faults.sqlite_path(), fault)
        elif not schema.is_migrated():
            yield Finding(Severity.FAULT, "It has yet to be migrated to this version.", start)
        else:
            yield Finding(Severity.OK, f"{connection.display_name} answers, and is migrated.")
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


def erasure() -> Findings:
    if connection.vendor == "postgresql" and postgresql.lacks_log_rights():
        [(role,)] = query("SELECT quote_ident(current_user)")
        yield Finding(
            Severity.WARNING,
            "This role may not clear PostgreSQL's write-ahead log, so erased keys stay in it until it is overwritten.",
            f"As a superuser, in this database: GRANT pg_checkpoint TO {role}; "
            f"GRANT EXECUTE ON FUNCTION pg_switch_wal(), pg_ls_waldir() TO {role};",
        )
    late = PendingRewrite.objects.filter(
        reason=DeletionReason.ERASURE,
        table__in=[postgresql.STATISTICS, *(model._meta.db_table for model, _ in wrapped_fields())],
        requested_at__lt=timezone.now() - ERASURE_LATE,
    )
    if tables := sorted(set(late.values_list("table", flat=True))):
        yield Finding(
            Severity.WARNING,
            f"An erasure has waited over ten minutes, so erased keys may still be in the files of {', '.join(tables)}.",
            "Check that a worker and the scheduler run and that the disk has room, and end any long transaction.",
        )


def servers() -> Findings:
    """Report the faults that were recorded when each model server was last asked."""
    for name, fault in Connection.objects.exclude(fault="").values_list("name", "fault"):
        yield Finding(Severity.WARNING, f"{name}: {fault}", "Check its address and key in the owner console.")


def embeddings() -> Findings:
    if outdated := reembedding.outdated().count():
        yield Finding(
            Severity.WARNING, f"Accounts on an earlier embedding model: {outdated:,}.", "Run `remembrancer reembed`."
        )


def data() -> Findings:
    found = integrity.find()
    for each in found:
        verb = "remove" if each.outcome == "Removed" else "repair"
        repair = f", or {verb} just this with `remembrancer doctor --remove-damaged`" if each.repair else ""
        yield Finding(Severity.FAULT, f"Damaged: {each.what}.", f"Restore a backup{repair}.")
    if not found:
        yield Finding(Severity.OK, "Every key, note and message opens.")
