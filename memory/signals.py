from django.dispatch import Signal

# Sent with `actor`, `memory` and the `texts` of a note's wordings, in the transaction where the person deletes it.
notes_deleting = Signal()

# Sent with `actor`, inside the transaction that deletes all of a person's memory.
memory_wiping = Signal()
# The same for the notes of one `place`: a project's id, or None for the account.
scope_erasing = Signal()

# Sent with `actor`, inside the transaction that gives or withdraws their consent to past-chat search.
search_allowed = Signal()
search_withdrawn = Signal()
# The same when they switch memory off.
memory_switched_off = Signal()

# Sent with `actor`, inside the transaction that changes their model.
embedding_model_changing = Signal()
