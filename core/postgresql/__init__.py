"""The database backend for PostgreSQL: Django's own, with a watchdog for a server that stops responding."""
