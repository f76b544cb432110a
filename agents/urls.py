from django.urls import path

from agents import views

urlpatterns = [path("settings/connect/", views.connect, name="connect")]
