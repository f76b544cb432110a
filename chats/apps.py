from django.apps import AppConfig
from django.db.models.signals import pre_delete


class ChatsConfig(AppConfig):
    name = "chats"

    def ready(self) -> None:
        from accounts import export_registry
        from accounts.models import Token
        from accounts.signals import app_learning_withdrawn
        from chats import queries, retention
        from chats.models import Chat, Message
        from memory.signals import memory_wiping, search_withdrawn
        from projects import queries as projects

        memory_wiping.connect(retention.exclude_earlier_messages)
        search_withdrawn.connect(retention.drop_text_kept_for_search)
        pre_delete.connect(retention.end_consent, Token)
        app_learning_withdrawn.connect(retention.end_consent)
        projects.COUNTERS["chats"] = queries.count_in
        export_registry.register("chats", [Chat, Message], queries.export)
