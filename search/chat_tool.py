"""The tool with which a model on the chat page searches past chats."""

from accounts.actor import Actor
from chats import memory_report
from chats.answering.tools import ChatTool
from chats.models import Chat
from memory.policy import LanguageModel
from search import searching
from search import tool as history


def _search(actor: Actor, query: str, model: LanguageModel, chat: Chat) -> str:
    search = searching.for_model(actor, query, model, chat.project, chat, without=chat.pk)
    memory_report.record_looked_up(
        chat, memory_report.QUOTED, [f"{result.chat} {result.message}" for result in search.results]
    )
    return history.as_text(actor, search)


SEARCH = ChatTool(
    "search_past_chats", history.DESCRIPTION, "query", "Searching past chats", _search, history.is_offered
)
