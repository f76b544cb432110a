from django.db.models.signals import post_delete

from accounts import holdings, jobs
from chats import actions
from chats.history import indexing, opened
from chats.models import Digest, SearchIndex
from memory import erasing, preferences, reembedding
from projects import actions as projects


def register() -> None:
    """Its jobs, holdings and signal receivers."""
    preferences.search_allowed.connect(indexing.queue_all)
    preferences.search_withdrawn.connect(indexing.remove)
    erasing.wiping.connect(indexing.remove)
    reembedding.converting.connect(indexing.start_afresh)
    actions.shelving.connect(indexing.chats_changed)
    projects.deleting.connect(indexing.chats_changed)
    post_delete.connect(opened.drop, SearchIndex)
    holdings.register("search_index", [SearchIndex, Digest], indexing.export)
    jobs.register(jobs.Job("index past chats", 1, indexing.due, indexing.run))
    jobs.register(jobs.Job("clear withdrawn search", 60, indexing.stragglers, indexing.clear_stragglers))
