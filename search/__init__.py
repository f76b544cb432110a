"""Search of past chats."""
