"""The chat page, and the page where a person allows connected apps."""
