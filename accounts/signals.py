from django.dispatch import Signal

# Sent with `actor`. A receiver answers with the names of their projects by id, for the pages about tokens.
project_names_requested = Signal()
# Sent with the consent's token as `instance`, in the transaction where a person stops a shared app from teaching.
app_learning_withdrawn = Signal()
