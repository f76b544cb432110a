from django.urls import URLPattern, path

from chats.agents.pages import connect

pages = [path("settings/connect/", connect, name="connect")]
calls: list[URLPattern] = []
