from chats.models.chats import MAX_MESSAGE, MAX_TITLE, TEMPORARY_LIFE, Chat, Message
from chats.models.connections import Connection
from chats.models.history import Digest, SearchIndex
from chats.models.learning import Deletion

__all__ = [
    "MAX_MESSAGE",
    "MAX_TITLE",
    "TEMPORARY_LIFE",
    "Chat",
    "Connection",
    "Deletion",
    "Digest",
    "Message",
    "SearchIndex",
]
