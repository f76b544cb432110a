from django.urls import path

from projects import pages

urlpatterns = [
    path("", pages.project_list, name="projects"),
    path("<uuid:id>/", pages.project, name="project"),
    path("<uuid:id>/scope/", pages.set_scope, name="project_scope"),
    path("<uuid:id>/delete/", pages.delete, name="delete_project"),
]
