from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from core.exceptions import STORAGE_FAILURES
from core.models import KeyCheck
from language import embedder


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    """200 once a turn can be served: the database answers, the key opens it, and the model is loaded."""
    try:
        KeyCheck.objects.get()
        embedder.builtin()
    except (*STORAGE_FAILURES, embedder.ModelMissing):
        return JsonResponse({"status": "failing"}, status=503)
    return JsonResponse({"status": "ok"})
