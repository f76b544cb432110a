"""The tool with which a model on the chat page reads the Markdown tree."""

from accounts.actor import Actor
from chats import memory_report, snapshots
from chats.answering.tools import ChatTool
from chats.models import Chat
from memory.policy import LanguageModel
from transfer.tree import reading

FILE_SHARE = 0.25  # A file may take this share of the context window.


def _read_file(actor: Actor, path: str, model: LanguageModel, chat: Chat) -> str:
    """Read a file from the chat's snapshot. As in a turn, the notes that are sent are recorded."""
    memory = reading.readable(actor, model, chat)
    view = snapshots.view_of(chat, memory)
    text, wordings = reading.open_file(view, memory, chat.project, path, int(model.window * FILE_SHARE))
    memory_report.record_looked_up(chat, memory_report.BROWSED, snapshots.names(wordings))
    return text


READ_FILE = ChatTool("read_memory_file", reading.DESCRIPTION, "path", "Browsing memories", _read_file)
