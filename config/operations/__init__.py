"""Running an installation: backups, keys, checks and metrics."""
