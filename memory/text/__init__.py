"""Text logic in plain Python. Nothing here knows about Django, people or storage."""
