from django.dispatch import Signal

# Sent with `actor`. A receiver answers with the names of their projects by id, for the pages about tokens.
project_names_requested = Signal()
