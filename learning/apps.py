from django.apps import AppConfig
from django.db.models.signals import post_delete


class LearningConfig(AppConfig):
    name = "learning"

    def ready(self) -> None:
        from accounts import export_registry
        from accounts.models import Person
        from learning import deleted_notes, schedule
        from learning.models import DeletedNote
        from memory.signals import memory_switched_off, memory_wiping, notes_deleting, scope_erasing

        export_registry.register("deletions", [DeletedNote], deleted_notes.export)
        notes_deleting.connect(deleted_notes.record)
        scope_erasing.connect(schedule.discard_in_place)
        for signal in (memory_wiping, memory_switched_off):
            signal.connect(schedule.discard_all)
        for signal in (scope_erasing, memory_wiping, memory_switched_off):
            signal.connect(deleted_notes.clear_obsolete)
        for signal in (notes_deleting, scope_erasing, memory_wiping):
            signal.connect(deleted_notes.clear_word_caches)
        post_delete.connect(deleted_notes.clear_word_caches, Person)
