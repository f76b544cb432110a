"""Memory as a tree of Markdown files."""
