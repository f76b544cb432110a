"""Learning notes from chats, in the background."""
