from django.dispatch import Signal

# Sent with `actor` and `project`, inside the transaction that deletes it.
project_deleting = Signal()
