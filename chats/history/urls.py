from django.urls import path

from chats.history import api
from chats.history import pages as views

pages = [
    path("chats/search/", views.search, name="search_chats"),
    path("chats/search/progress/", views.progress, name="search_progress"),
    path("chats/search/allow/", views.allow, name="allow_search"),
]
calls = [path("history/search/", api.Search.as_view())]
