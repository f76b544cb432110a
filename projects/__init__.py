"""Projects, with their instructions and memory scope."""
