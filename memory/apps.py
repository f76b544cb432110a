from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from accounts import export_registry
        from accounts.models import Person
        from memory import erasing, export, index_cache, preferences, queries
        from memory.models import Memory, Note, NoteVersion
        from projects import queries as projects
        from projects.signals import project_deleting

        post_save.connect(preferences.create_memory, Person)
        post_delete.connect(lambda instance, **_: index_cache.drop(instance.pk), Person, weak=False)
        project_deleting.connect(erasing.erase_deleted_project)
        projects.COUNTERS["notes"] = queries.count_in
        export_registry.register("memory", [Memory, Note, NoteVersion], export.for_account)
