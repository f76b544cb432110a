"""Learning notes from chats, in the background.

`schedule` knows which messages wait, `evidence` decrypts them, `runner` gives them to a learner, and `saving` stores
the notes that come back.
"""
