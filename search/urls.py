from django.urls import path

from search import api, views

urlpatterns = [
    path("chats/search/", views.search, name="search_chats"),
    path("chats/search/progress/", views.progress, name="search_progress"),
    path("chats/search/allow/", views.allow, name="allow_search"),
]
api_urlpatterns = [path("history/search/", api.SearchView.as_view())]
