"""The features that list their own `pages` and API `calls`."""

from chats.agents import urls as agents
from chats.history import urls as history
from chats.learning import urls as learning
from chats.moving_in import urls as moving_in
from memory.files import urls as files

FEATURES = [agents, files, history, learning, moving_in]
