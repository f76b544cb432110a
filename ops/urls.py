from django.urls import path

from ops import metrics, views

urlpatterns = [path("healthz", views.health), path("metrics", metrics.metrics)]
