"""The Memory page, and the Memory block of a project. Each part reloads itself when the notes change."""
