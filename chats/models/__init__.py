from chats.models.chats import MAX_MESSAGE, MAX_TITLE, TEMPORARY_LIFE, Chat, Message
from chats.models.connections import Connection
from chats.models.history import Digest, SearchIndex
from chats.models.learning import Deletion
from chats.models.moving_in import Batch, ImportedChat, Move, Offer

__all__ = [
    "MAX_MESSAGE",
    "MAX_TITLE",
    "TEMPORARY_LIFE",
    "Batch",
    "Chat",
    "Connection",
    "Deletion",
    "Digest",
    "ImportedChat",
    "Message",
    "Move",
    "Offer",
    "SearchIndex",
]
