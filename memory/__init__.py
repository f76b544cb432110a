"""Notes: the policy, the write path, recall and the Memory page."""
