from django.dispatch import Signal

# Sent with `actor`, `memory` and the `texts` of a note's wordings, in the transaction where the person deletes it.
notes_deleting = Signal()

# Sent with `actor`, inside the transaction that deletes all of a person's memory.
memory_wiping = Signal()
# Sent with `actor` and `place` (a project's id, or None for the account), inside the transaction that erases that
# place's notes.
scope_erasing = Signal()

# Sent with `actor`, inside the transaction that gives or withdraws their consent to past-chat search.
search_allowed = Signal()
search_withdrawn = Signal()
# Sent with `actor`, inside the transaction that switches their memory off.
memory_switched_off = Signal()

# Sent with `actor`, inside the transaction that changes their embedding model.
embedding_model_changing = Signal()
