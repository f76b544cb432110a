from django.urls import path

from memory.pages import imports, notes, overview, switches

app_name = "memory"
urlpatterns = [
    path("", overview.memory_page, name="page"),
    path("list/", overview.note_list, name="list"),
    path("project/<uuid:id>/", overview.project_block, name="project_block"),
    path("notes/", notes.add, name="add"),
    path("notes/<uuid:id>/", notes.edit, name="edit"),
    path("notes/<uuid:id>/pin/", notes.pin, name="pin"),
    path("notes/<uuid:id>/approve/", notes.approve, name="approve"),
    path("notes/<uuid:id>/delete/", notes.delete, name="delete"),
    path("notes/<uuid:id>/restore/", notes.restore, name="restore"),
    path("notes/<uuid:id>/use-everywhere/", notes.use_everywhere, name="use_everywhere"),
    path("notes/<uuid:id>/keep-both/", notes.keep_both, name="keep_both"),
    path("undo/", notes.undo_change, name="undo"),
    path("dropped/", notes.dismiss_dropped, name="dismiss_dropped"),
    path("first/", imports.first_notes, name="first"),
    path("import/", imports.import_notes, name="import"),
    path("switches/", switches.show, name="switches"),
    path("switches/<str:name>/", switches.change, name="switch"),
    path("retention/", switches.retention, name="retention"),
    path("erase/<str:extent>/", switches.erase, name="erase"),
]
