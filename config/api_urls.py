from django.urls import path

from accounts.api import views as accounts
from chats.api import answers, chats, models, notes_for_models
from config.features import FEATURES
from console import api as console
from console.connections import api as connections
from memory.api import notes, whole
from projects import api as projects

urlpatterns = [
    path("chats/<uuid:id>/turns/", notes_for_models.Turns.as_view()),
    path("chats/<uuid:id>/messages/", chats.Messages.as_view()),
    path("chats/<uuid:id>/answers/", answers.Answers.as_view()),
    path("models/", models.Models.as_view()),
    path("recall/", notes_for_models.Recall.as_view()),
    path("chats/", chats.Chats.as_view()),
    path("chats/<uuid:id>/", chats.OneChat.as_view()),
    path("chats/<uuid:id>/memory/", notes_for_models.ChatMemory.as_view()),
    path("chats/<uuid:id>/memory/refresh/", notes_for_models.Refresh.as_view()),
    path("chats/<uuid:id>/remember/", notes_for_models.RememberThis.as_view()),
    path("notes/", notes.Notes.as_view()),
    path("notes/<uuid:id>/", notes.OneNote.as_view()),
    path("notes/<uuid:id>/history/", notes.History.as_view()),
    path("notes/<uuid:id>/restore/", notes.Restore.as_view()),
    path("notes/<uuid:id>/approve/", notes.Approve.as_view()),
    path("undo/", notes.Undo.as_view()),
    path("settings/", whole.Settings.as_view()),
    path("import/", whole.Import.as_view()),
    path("export/txt/", whole.ExportText.as_view(), name="export_txt"),
    path("export/md/", whole.ExportMarkdown.as_view(), name="export_md"),
    path("export/json/", whole.ExportJSON.as_view(), name="export_json"),
    path("erase/", whole.Erase.as_view()),
    path("projects/", projects.Projects.as_view()),
    path("projects/<uuid:id>/", projects.OneProject.as_view()),
    path("org/", console.Organisation.as_view()),
    path("org/connections/", connections.Connections.as_view()),
    path("org/connections/<uuid:id>/", connections.OneConnection.as_view()),
    path("org/connections/<uuid:id>/test/", connections.Test.as_view()),
    path("status/", accounts.Status.as_view()),
    *(call for feature in FEATURES for call in feature.calls),
]
