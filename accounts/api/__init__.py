"""Authentication, the rate limit and the base view of the HTTP API."""
