"""The web server, and the processes that `serve` runs beside it."""
