from django.dispatch import Signal

# Sent with `actor`, inside the transaction that archives, unarchives or deletes one of their chats.
chats_hidden_or_shown = Signal()
