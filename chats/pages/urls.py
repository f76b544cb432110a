from django.urls import path

from chats.pages import apps, chat

pages = [
    path("chats/", chat.chat, name="chats"),
    path("chats/<uuid:id>/", chat.chat, name="chat"),
    path("settings/apps/", apps.apps, name="apps"),
    path("settings/apps/<int:id>/", apps.allow, name="allow_app"),
]
