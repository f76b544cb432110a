from django.urls import path

from chats import views
from chats.api import answers, chat_memory, chats, recall, turns

urlpatterns = [
    path("chats/", views.chat, name="chats"),
    path("chats/<uuid:id>/", views.chat, name="chat"),
]
api_urlpatterns = [
    path("chats/<uuid:id>/turns/", turns.TurnView.as_view()),
    path("chats/<uuid:id>/messages/", chats.MessageListView.as_view()),
    path("chats/<uuid:id>/answers/", answers.AnswerView.as_view()),
    path("recall/", recall.RecallView.as_view()),
    path("chats/", chats.ChatListView.as_view()),
    path("chats/<uuid:id>/", chats.ChatDetailView.as_view()),
    path("chats/<uuid:id>/memory/", chat_memory.ChatMemoryView.as_view()),
    path("chats/<uuid:id>/memory/refresh/", chat_memory.ChatMemoryRefreshView.as_view()),
    path("chats/<uuid:id>/remember/", chat_memory.RememberThisView.as_view()),
]
