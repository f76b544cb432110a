"""Chats, turns, snapshots of memory and the chat page."""
