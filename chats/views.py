"""Render the page's shell. Its script, in chats/static/chat/, does everything through the public API."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from accounts.actor import Actor
from accounts.decorators import page
from chats import queries


@page("GET")
def chat(request: HttpRequest, actor: Actor, id: UUID | None = None) -> HttpResponse:
    return render(request, "chats/chat.html", {"chat_id": queries.get(actor, id).pk if id else ""})
