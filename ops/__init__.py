"""Running an installation: the server, backups, key changes, doctor and metrics."""
