"""The Markdown tree as the person sees and downloads it."""

from dataclasses import replace

from accounts.actor import Actor
from memory import index_cache, queries, scope
from projects import queries as projects
from transfer.formats import markdown_tree
from transfer.tree import stamps
from transfer.tree.reading import tree_notes


def tree_of(actor: Actor) -> dict[str, str]:
    """Return each file's path and text. People give these files to agents, so unapproved notes are left out."""
    memory = queries.memory_of(actor)
    view = replace(scope.for_managing(memory, actor), for_models=True)
    notes = tree_notes(index_cache.of(memory).wordings(view))
    names = {project.pk: project.name for project in projects.visible(actor)}
    return markdown_tree.write_tree(notes, names, lambda held: stamps.write(memory, [note.text for note in held]))
