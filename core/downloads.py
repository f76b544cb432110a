import time
from collections.abc import Iterator
from itertools import chain
from typing import Any

from django.http import HttpResponse, StreamingHttpResponse
from django.utils import timezone

MAX_BUFFERED_BYTES, MAX_BUFFERED_SECONDS = 1024 * 1024, 0.5
MEDIA_TYPES = {
    "txt": "text/plain; charset=utf-8",
    "md": "text/markdown; charset=utf-8",
    "json": "application/json",
    "zip": "application/zip",
}


def download(what: str, extension: str, content: bytes | str | Iterator[bytes]) -> HttpResponse:
    """Return a file for the browser to save. Its name contains none of the person's text."""
    name = f"remembrancer-{what}-{timezone.localdate()}.{extension}"
    response = response_of(content, MEDIA_TYPES[extension])
    response["Content-Disposition"] = f'attachment; filename="{name}"'
    return response


def response_of(content: bytes | str | Iterator[bytes], media_type: str) -> Any:
    """Stream the content only if it is large or slow, so that a typical response has a length and can fail cleanly."""
    if not isinstance(content, Iterator):
        return HttpResponse(content, media_type)
    start, size, deadline = [], 0, time.monotonic() + MAX_BUFFERED_SECONDS
    for piece in content:
        start.append(piece)
        if (size := size + len(piece)) > MAX_BUFFERED_BYTES or time.monotonic() > deadline:
            return StreamingHttpResponse(chain(start, content), media_type)
    return HttpResponse(b"".join(start), media_type)
