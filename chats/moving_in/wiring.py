from accounts import holdings, jobs
from chats.models import Batch, ImportedChat, Move, Offer
from chats.moving_in import lifetimes, queries, work
from memory import erasing, preferences


def register() -> None:
    """Its jobs, holdings and signal receivers."""
    jobs.register(jobs.Job("move in", 1, work.due, work.run))
    jobs.register(jobs.Job("delete old offers", 60, lifetimes.old_offers, lifetimes.delete_old_offers))
    holdings.register("moving_in", [Move, Batch, Offer, ImportedChat], queries.export)
    erasing.wiping.connect(lifetimes.remove_all)
    erasing.erasing_place.connect(lifetimes.discard_with_account_notes)
    preferences.search_withdrawn.connect(lifetimes.remove_all)
