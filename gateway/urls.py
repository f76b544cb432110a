from django.urls import path, re_path

from gateway import views

urlpatterns = [
    path("chat/completions", views.completions),
    path("models", views.models),
    path("models/<path:name>", views.model),
    re_path("", views.no_such_call),
]
