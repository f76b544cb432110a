"""Indexes messages and ranks their passages. It does not use Django."""
