"""Import, export and the Markdown tree."""
