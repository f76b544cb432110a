from django.dispatch import Signal

# Sent with `actor`. A receiver returns the names of their projects by id, for the pages about tokens.
project_names_requested = Signal()
# Sent with the consent's token as `instance`, in the transaction where a person turns off learning from a shared app.
app_learning_withdrawn = Signal()
