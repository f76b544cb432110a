from django.urls import path

from chats.moving_in import api
from chats.moving_in.pages import discard, moving_in, offered, progress

pages = [
    path("settings/moving-in/", moving_in, name="moving_in"),
    path("settings/moving-in/progress/", progress, name="moving_in_progress"),
    path("settings/moving-in/offers/", offered, name="moving_in_offers"),
    path("settings/moving-in/discard/", discard, name="moving_in_discard"),
]
calls = [
    path("uploads/conversations/", api.Upload.as_view(), name="upload_conversations"),
    path("moving-in/", api.Progress.as_view()),
    path("moving-in/offers/", api.Offers.as_view()),
]
