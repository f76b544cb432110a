from django.urls import path

from memory.api import erase, settings
from memory.api import notes as notes_api
from memory.views import notes, overview, switches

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
    path("damaged/", notes.delete_damaged, name="delete_damaged"),
    path("dropped/", notes.dismiss_dropped, name="dismiss_dropped"),
    path("switches/", switches.show, name="switches"),
    path("switches/<str:name>/", switches.change, name="switch"),
    path("retention/", switches.retention, name="retention"),
    path("erase/<str:extent>/", switches.erase, name="erase"),
]
api_urlpatterns = [
    path("notes/", notes_api.NoteListView.as_view()),
    path("notes/<uuid:id>/", notes_api.NoteDetailView.as_view()),
    path("notes/<uuid:id>/history/", notes_api.NoteHistoryView.as_view()),
    path("notes/<uuid:id>/restore/", notes_api.NoteRestoreView.as_view()),
    path("notes/<uuid:id>/approve/", notes_api.NoteApproveView.as_view()),
    path("undo/", notes_api.UndoView.as_view()),
    path("settings/", settings.SettingsView.as_view()),
    path("erase/", erase.EraseView.as_view()),
]
