from django.apps import AppConfig


class TransferConfig(AppConfig):
    name = "transfer"

    def ready(self) -> None:
        from accounts import export_registry
        from chats.answering import tools
        from memory import signals
        from transfer.conversations import queries, retention
        from transfer.models import ConversationImport, ImportBatch, ImportedChat, SuggestedNote
        from transfer.tree import chat_tool

        export_registry.register(
            "moving_in", [ConversationImport, ImportBatch, SuggestedNote, ImportedChat], queries.export
        )
        signals.memory_wiping.connect(retention.remove_all)
        signals.scope_erasing.connect(retention.discard_with_account_notes)
        signals.search_withdrawn.connect(retention.remove_all)
        tools.register(chat_tool.READ_FILE)
