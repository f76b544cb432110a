from django.urls import path

from providers import api

api_urlpatterns = [
    path("models/", api.ModelListView.as_view()),
]
