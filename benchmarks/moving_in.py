"""Uploads of ChatGPT exports of rising size: the request's time, and the web process's peak memory (on Linux)."""

import http.client
import re
import time
from pathlib import Path

from tests.support.conversation_files import write_export
from tests.support.server import Client, Server

MEGABYTES = (25, 50, 100, 200)
WHOLE_JOB_MEGABYTES = 5


def upload(person: Client, path: Path) -> float:
    """Returns the seconds until the answer, by when all of the file has been parsed, sealed and stored."""
    headers = person.headers | {"Content-Type": "application/octet-stream", "Content-Length": str(path.stat().st_size)}
    connection = http.client.HTTPConnection("127.0.0.1", person.port, timeout=600, blocksize=1024 * 1024)
    start = time.perf_counter()
    with path.open("rb") as file:
        connection.request("POST", "/api/v1/uploads/conversations/", file, headers)
    response = connection.getresponse()
    if response.status != 202:
        raise RuntimeError(response.read())
    connection.close()
    return time.perf_counter() - start


def peak_megabytes(server: Server) -> int:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) // 1024


def run(server: Server) -> None:
    person, path = server.person(), server.home.parent / "conversations.json"
    print("\n| Export, MB | Conversations | Upload, s | ms a MB | Peak memory, MB |\n|---|---|---|---|---|")
    print(f"| Before any | | | | {peak_megabytes(server)} |")
    for megabytes in MEGABYTES:
        count = write_export(path, megabytes)
        seconds = upload(person, path)
        person.ok("DELETE", "moving-in/")
        rate = 1000 * seconds / megabytes
        print(f"| {megabytes} | {count:,} | {seconds:.1f} | {rate:.0f} | {peak_megabytes(server)} |", flush=True)

    count = write_export(path, WHOLE_JOB_MEGABYTES)
    upload(person, path)
    start = time.perf_counter()
    person.settle()
    print(f"\nThe worker then finds notes in {count / (time.perf_counter() - start):.0f} conversations a second.")
