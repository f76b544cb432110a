"""Downloads and loads the embedding models, or stops with a message that says what to do."""

import sys

from django.conf import settings
from django.core.management import CommandError

from language import custom_models, embedder
from language.embedder import ModelMissing
from memory import reembedding

ADVICE = "REMEMBRANCER_EMBEDDING_MODEL takes the hub name or the full path of a sentence-transformers model."


def name(model: str) -> str:
    return model or "the built-in model"


def prepare_builtin() -> None:
    try:
        if not embedder.is_downloaded():
            print(f"Downloading the embedding model {embedder.MODEL} (23 MB, once).", file=sys.stderr)
            embedder.download()
        embedder.embed("ready")
    except Exception as error:  # The hub's client and the model's runtime raise many unrelated exceptions.
        raise CommandError(
            f"The embedding model {embedder.MODEL} is missing or damaged ({type(error).__name__}). It is downloaded "
            f"once from huggingface.co into {embedder.folder()}. Remove that folder if it is there, connect to the "
            "network and start again, or copy the folder from a machine that has it."
        ) from None


def prepare() -> None:
    """Prepare the model that the owner has chosen, if there is one."""
    if not (model := settings.EMBEDDING_MODEL):
        return
    try:
        if custom_models.needs_download(model):
            print(f"Downloading the embedding model {model} (once).", file=sys.stderr)
            custom_models.download(model)
        custom_models.embedding(model)
    except ModelMissing as error:
        raise CommandError(f"{error} {ADVICE}") from None
    except Exception as error:  # The hub's client raises many unrelated exceptions.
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
