from django.urls import path

from projects import api, views

urlpatterns = [
    path("", views.project_list, name="projects"),
    path("<uuid:id>/", views.project, name="project"),
    path("<uuid:id>/scope/", views.set_scope, name="project_scope"),
    path("<uuid:id>/delete/", views.delete, name="delete_project"),
]
api_urlpatterns = [
    path("projects/", api.ProjectListView.as_view()),
    path("projects/<uuid:id>/", api.ProjectDetailView.as_view()),
]
