"""Years of chats say the same thing many times, and things that stopped being true. The latest word is offered."""

from dataclasses import replace

import numpy as np
from django.db.models import F

from accounts.actor import Actor
from chats.models import Offer
from chats.moving_in import batches, offers
from memory import indexes
from memory.checks import Checked
from memory.models import Memory
from memory.subjects import NEIGHBOURS, find_twin
from memory.text.subject import Relation, relate

DISAGREES = "This disagrees with a note that you have."


def sift(actor: Actor, memory: Memory) -> None:
    index = indexes.of(memory)
    later: list[Checked] = []
    for offer in list(offers.of(actor).order_by(F("said_at").desc(nulls_first=True), "-pk")):
        entry, row = offers.opened(memory, offer), Offer.objects.filter(pk=offer.pk)
        if entry.section:
            continue
        checked = Checked(entry.text)
        twin, relation = find_twin(index, memory, checked, None)
        if relation is Relation.RESTATES or (offer.confidence is not None and _is_covered(checked, later)):
            row.delete()
            continue
        later.append(checked)
        if twin and not entry.doubtful:
            row.update(sealed=batches.seal(memory.cipher, [replace(entry, doubtful=DISAGREES)]))


def _is_covered(checked: Checked, later: list[Checked]) -> bool:
    cosines = [float(other.query.vector @ checked.query.vector) for other in later]
    nearest = np.argsort(cosines)[::-1][:NEIGHBOURS]
    return any(relate(checked.text, later[at].text, cosines[at]) is not Relation.DISTINCT for at in nearest)
