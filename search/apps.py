from django.apps import AppConfig
from django.db.models.signals import post_delete


class SearchConfig(AppConfig):
    name = "search"

    def ready(self) -> None:
        from accounts import export_registry
        from chats.answering import tools
        from chats.signals import chats_hidden_or_shown
        from memory import signals
        from projects.signals import project_deleting
        from search import chat_tool, index_cache, indexing
        from search.models import IndexedMessage, SearchIndex

        signals.search_allowed.connect(indexing.queue_all)
        signals.search_withdrawn.connect(indexing.remove)
        signals.memory_wiping.connect(indexing.remove)
        signals.embedding_model_changing.connect(indexing.rebuild)
        chats_hidden_or_shown.connect(indexing.chats_changed)
        project_deleting.connect(indexing.chats_changed)
        post_delete.connect(index_cache.drop, SearchIndex)
        export_registry.register("search_index", [SearchIndex, IndexedMessage], indexing.export)
        tools.register(chat_tool.SEARCH)
