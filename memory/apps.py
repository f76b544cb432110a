from django.apps import AppConfig
from django.db.models.signals import post_delete, post_save


class MemoryConfig(AppConfig):
    name = "memory"

    def ready(self) -> None:
        from accounts import holdings, jobs
        from accounts.models import Person
        from memory import erasing, exporting, indexes, preferences, queries
        from memory.models import Memory, Note, NoteVersion
        from projects import actions as project_actions
        from projects import queries as projects

        post_save.connect(preferences.start_memory, Person)
        post_delete.connect(lambda instance, **_: indexes.drop(instance.pk), Person, weak=False)
        project_actions.deleting.connect(erasing.erase_deleted_project)
        projects.COUNTERS["notes"] = queries.count_in
        holdings.register("memory", [Memory, Note, NoteVersion], exporting.for_account)
        jobs.register(jobs.Job("delete expired notes", 60, erasing.expired, erasing.delete_expired, "memory_id"))
