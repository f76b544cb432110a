from django.dispatch import Signal

# Sent with `actor`, inside the transaction that archives, brings back or deletes one of their chats.
chats_hidden_or_shown = Signal()
