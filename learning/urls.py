from django.urls import path

from learning import api

api_urlpatterns = [
    path("chats/<uuid:id>/learn/", api.LearnView.as_view(), name="learn"),
]
