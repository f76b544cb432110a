"""Learning from a chat's next few messages with the owner's language model."""

from collections.abc import Sequence
from itertools import chain, zip_longest

from accounts.actor import Actor
from chats.models import Chat
from language import framing
from language.extraction.proposals import propose
from language.extraction.speech import own_words
from language.ranking import Query
from learning import evidence, model_client, saving
from learning.evidence import Evidence
from learning.model_prompt import PromptMessage, prompt
from learning.model_reply import BadAnswer, verified
from memory import index_cache
from memory.policy import Switches
from memory.records import DecryptedNote
from memory.scope import NoteScope
from providers.catalogue import ConnectedModel

MAX_MESSAGES = 12
MAX_NOTES = 15
MAX_TOKENS = 4000  # One request holds this many tokens of messages at most, however large the window is.
NOTE_TOKENS = 500
ANSWER_TOKENS = 700
LINE_TOKENS = 25  # This allows for the JSON around a message or a note.


def learn(actor: Actor, chat: Chat, switches: Switches, served: ConnectedModel) -> None:
    """Make one request at most. If it fails, raise ModelFailed and store nothing."""
    settings = switches.installation.learning_focus, switches.installation.learning_guidance
    fixed = framing.tokens(prompt([], [], *settings)[0]["content"]) + NOTE_TOKENS + ANSWER_TOKENS
    room = min(served.model.window - fixed, MAX_TOKENS)
    batch: list[tuple[Evidence, PromptMessage]] = []
    for said in evidence.waiting_in(chat, MAX_MESSAGES):
        statement = PromptMessage.of(own_words(said.text, said.earlier), said.on, said.answer_before)
        room -= framing.tokens(f"{statement.after} {statement.words}") + LINE_TOKENS if statement.words else 0
        if room < 0:
            if not batch:  # The message is too long for this model.
                saving.save_proposals(actor, chat, [(said, propose(said.text, said.on, said.earlier))])
            break
        batch.append((said, statement))
    statements = [statement for _, statement in batch if statement.words]
    shown = _nearby(chat, switches, statements)
    answer = '{"notes": []}'
    if statements:
        answer = model_client.complete(served, prompt(statements, [note.text for note in shown], *settings))
    try:
        proposals = iter(verified(answer, statements, len(shown)))
    except BadAnswer:
        raise model_client.ModelFailed("not the JSON that was asked for") from None
    saving.save_proposals(
        actor, chat, [(said, next(proposals) if statement.words else []) for said, statement in batch], shown
    )


def _nearby(chat: Chat, switches: Switches, statements: Sequence[PromptMessage]) -> list[DecryptedNote]:
    """Return the notes that the statements might repeat or overturn: each one's nearest, then its second, and so on."""
    index, view = (
        index_cache.of(switches.memory),
        NoteScope((chat.project_id,), switches.memory.cutoff, for_models=True),
    )
    rankings = [index.ranked(view, Query(statement.words), MAX_NOTES) for statement in statements]
    wordings = {wording.since: wording for wording in chain(*zip_longest(*rankings)) if wording}
    notes, room = [], NOTE_TOKENS
    for wording in list(wordings.values())[:MAX_NOTES]:
        if (room := room - wording.tokens - LINE_TOKENS // 2) >= 0:
            notes.append(wording.note)
    return notes
