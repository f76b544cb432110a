from django.urls import path

from config.operations import metrics

urlpatterns = [path("metrics", metrics.metrics)]
