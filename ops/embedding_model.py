"""Gets the owner's choice of embedding model ready, or stops with a message that says what to do."""

import sys

from django.conf import settings
from django.core.management import CommandError

from language import custom_models
from language.embedder import ModelMissing
from memory import reembedding

ADVICE = "REMEMBRANCER_EMBEDDING_MODEL takes the hub name or the full path of a sentence-transformers model."


def name(model: str) -> str:
    return model or "the built-in model"


def prepare() -> None:
    """Download the model if this machine lacks it, and load it."""
    if not (model := settings.EMBEDDING_MODEL):
        return
    try:
        if custom_models.needs_download(model):
            print(f"Downloading the embedding model {model} (once).", file=sys.stderr)
            custom_models.download(model)
        custom_models.embedding(model)
    except ModelMissing as error:
        raise CommandError(f"{error} {ADVICE}") from None
    except Exception as error:  # the hub's client has many kinds of its own
        raise CommandError(
            f"Could not download the embedding model {model} ({type(error).__name__}). {ADVICE}"
        ) from None


def warn_of_outdated() -> None:
    """Until they are converted, each person is served with the model that made their vectors."""
    models = list(reembedding.outdated().values_list("embedding_model", flat=True))
    for model in sorted(set(models)):
        count = models.count(model)
        is_lost = model and custom_models.folder(model) is None
        print(
            f"{count:,} {'account still uses' if count == 1 else 'accounts still use'} {name(model)} for embeddings"
            f"{', which is missing, so nothing is recalled for them' if is_lost else ''}. "
            f"Run `remembrancer reembed` to move to {name(settings.EMBEDDING_MODEL)}.",
            file=sys.stderr,
        )
