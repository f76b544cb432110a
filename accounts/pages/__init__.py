"""The pages about an account, and what all pages share."""
