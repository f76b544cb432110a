"""Removes repeated and outdated suggestions, which years of chats are full of. The latest statement is kept."""

from dataclasses import replace

import numpy as np
from django.db.models import F

from accounts.actor import Actor
from language.subject import Relation, relate
from memory import index_cache
from memory.models import Memory
from memory.same_subject import NEIGHBOURS, find_match
from memory.validation import CheckedText
from transfer.conversations import batches, suggestions
from transfer.models import SuggestedNote

DISAGREES = "This disagrees with a note that you have."


def remove_duplicates(actor: Actor, memory: Memory) -> None:
    index = index_cache.of(memory)
    later: list[CheckedText] = []
    for offer in list(suggestions.of(actor).order_by(F("said_at").desc(nulls_first=True), "-pk")):
        entry, row = suggestions.decrypt(memory, offer), SuggestedNote.objects.filter(pk=offer.pk)
        if entry.section:
            continue
        checked = CheckedText(entry.text)
        matched, relation = find_match(index, memory, checked, None)
        if relation is Relation.RESTATES or (offer.confidence is not None and _is_covered(checked, later)):
            row.delete()
            continue
        later.append(checked)
        if matched and not entry.doubtful:
            row.update(sealed=batches.seal(memory.cipher, [replace(entry, doubtful=DISAGREES)]))


def _is_covered(checked: CheckedText, later: list[CheckedText]) -> bool:
    cosines = [float(other.query.vector @ checked.query.vector) for other in later]
    nearest = np.argsort(cosines)[::-1][:NEIGHBOURS]
    return any(relate(checked.text, later[at].text, cosines[at]) is not Relation.DISTINCT for at in nearest)
