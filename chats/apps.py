from django.apps import AppConfig


class ChatsConfig(AppConfig):
    name = "chats"

    def ready(self) -> None:
        from accounts import export_registry
        from chats import queries, retention
        from chats.models import Chat, Message
        from memory.signals import memory_wiping, search_withdrawn
        from projects import queries as projects

        memory_wiping.connect(retention.leave_behind)
        search_withdrawn.connect(retention.drop_text_kept_for_search)
        projects.COUNTERS["chats"] = queries.count_in
        export_registry.register("chats", [Chat, Message], queries.export)
