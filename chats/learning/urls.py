from django.urls import URLPattern, path

from chats.learning import api

pages: list[URLPattern] = []
calls = [path("chats/<uuid:id>/learn/", api.Learn.as_view(), name="learn")]
