from django.dispatch import Signal

# This signal is sent with `actor` and `project`, inside the transaction that deletes the project.
project_deleting = Signal()
