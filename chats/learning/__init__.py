"""Learning notes from chats, in the background.

`schedule` knows what waits, `evidence` opens it, `rounds` gives it to a learner, and `keeping` stores what comes back.
"""
