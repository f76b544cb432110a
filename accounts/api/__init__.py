"""What every call of the HTTP API shares."""
