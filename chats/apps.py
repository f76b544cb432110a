from django.apps import AppConfig


class ChatsConfig(AppConfig):
    name = "chats"

    def ready(self) -> None:
        from accounts import holdings, jobs
        from chats import lifetimes, queries
        from chats.history import wiring as history
        from chats.learning import wiring as learning
        from chats.models import Chat, Message
        from chats.moving_in import wiring as moving_in
        from memory import erasing, preferences
        from projects import queries as projects

        erasing.wiping.connect(lifetimes.leave_behind)
        preferences.search_withdrawn.connect(lifetimes.drop_text_kept_for_search)
        projects.COUNTERS["chats"] = queries.count_in
        holdings.register("chats", [Chat, Message], queries.export)
        jobs.register(jobs.Job("delete temporary chats", 60, lifetimes.ended_chats, lifetimes.delete_ended_chats))
        jobs.register(jobs.Job("drop text", 60, lifetimes.text_past_its_time, lifetimes.drop_text_past_its_time))
        for feature in (history, learning, moving_in):
            feature.register()
