"""Importing conversations from other assistants."""
