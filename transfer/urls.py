from django.urls import path

from transfer import views
from transfer.api import exports, imports
from transfer.conversations import api as conversations_api
from transfer.conversations import views as conversations
from transfer.tree import api as tree_api
from transfer.tree import views as tree

urlpatterns = [
    path("settings/memory/first/", views.first_notes, name="first_notes"),
    path("settings/memory/import/", views.import_notes, name="import_notes"),
    path("settings/memory/files/", tree.browse, name="memory_files"),
    path("settings/memory/files/zip/", tree.download_zip, name="memory_files_zip"),
    path("settings/memory/files/change/", tree.change, name="memory_files_change"),
    path("settings/moving-in/", conversations.moving_in, name="moving_in"),
    path("settings/moving-in/progress/", conversations.progress, name="moving_in_progress"),
    path("settings/moving-in/offers/", conversations.offered, name="moving_in_offers"),
    path("settings/moving-in/discard/", conversations.discard, name="moving_in_discard"),
]
api_urlpatterns = [
    path("import/", imports.ImportView.as_view()),
    path("import/preview/", imports.ImportPreviewView.as_view()),
    path("export/txt/", exports.TextExportView.as_view(), name="export_txt"),
    path("export/md/", exports.MarkdownExportView.as_view(), name="export_md"),
    path("export/json/", exports.JSONExportView.as_view(), name="export_json"),
    path("files/", tree_api.FileListView.as_view()),
    path("files/zip/", tree_api.ZipView.as_view()),
    path("files/preview/", tree_api.EditPreviewView.as_view()),
    path("files/apply/", tree_api.EditApplyView.as_view()),
    path("uploads/conversations/", conversations_api.UploadView.as_view(), name="upload_conversations"),
    path("moving-in/", conversations_api.ImportProgressView.as_view()),
    path("moving-in/offers/", conversations_api.SuggestionListView.as_view()),
]
