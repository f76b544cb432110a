"""Decides whether a new note restates an old one, overturns it, or is about something else.

Each note is read into concepts (`reading`), and the two are compared by rule (`restating`, `denying`,
`replacing`). A note wrongly overwritten is worse than two kept, so whatever no rule explains is distinct.
"""

from enum import StrEnum

from language.subject.alignment import names_differ
from language.subject.denying import contradicts
from language.subject.reading import read
from language.subject.replacing import replaces_value
from language.subject.restating import restates

# The cosine only saves work: it cannot tell a rewording from a look-alike, and its scale changes with the model.
UNRELATED = 0.1


class Relation(StrEnum):
    DISTINCT = "distinct"
    RESTATES = "restates"
    OVERTURNS = "overturns"


def relate(old: str, new: str, similarity: float) -> Relation:
    """How `new` stands to `old`. `similarity` is the cosine of their embeddings."""
    if old.casefold().rstrip(". ") == new.casefold().rstrip(". "):
        return Relation.RESTATES
    if similarity < UNRELATED:
        return Relation.DISTINCT
    before, after = read(old), read(new)
    if names_differ(before, after):
        return Relation.DISTINCT
    if restates(before, after):
        return Relation.RESTATES
    if not before.past and (contradicts(before, after) or replaces_value(before, after)):
        return Relation.OVERTURNS
    return Relation.DISTINCT
