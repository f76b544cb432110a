from django.http import HttpResponse
from django.utils import timezone

MEDIA_TYPES = {
    "txt": "text/plain; charset=utf-8",
    "md": "text/markdown; charset=utf-8",
    "json": "application/json",
    "zip": "application/zip",
}


def download(what: str, extension: str, content: bytes | str) -> HttpResponse:
    """A file for the browser to save. Its name holds no text of the person's."""
    name = f"remembrancer-{what}-{timezone.localdate()}.{extension}"
    disposition = {"Content-Disposition": f'attachment; filename="{name}"'}
    return HttpResponse(content, MEDIA_TYPES[extension], headers=disposition)
