def register() -> None:
    """Its jobs, holdings and signal receivers."""
