"""The pages about an account."""
