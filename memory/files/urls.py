from django.urls import path

from memory.api.whole import PreviewImport
from memory.files import api
from memory.files.pages import browse, change, download_zip

pages = [
    path("settings/memory/files/", browse, name="memory_files"),
    path("settings/memory/files/zip/", download_zip, name="memory_files_zip"),
    path("settings/memory/files/change/", change, name="memory_files_change"),
]
calls = [
    path("files/", api.Files.as_view()),
    path("files/zip/", api.FilesZip.as_view()),
    path("files/preview/", api.PreviewFiles.as_view()),
    path("files/apply/", api.ApplyFiles.as_view()),
    path("import/preview/", PreviewImport.as_view()),
]
