from django.urls import path

from console import learning, pages, shared_apps
from console.connections import pages as connections

app_name = "console"
urlpatterns = [
    path("", pages.overview, name="overview"),
    path("settings/", pages.settings, name="settings"),
    path("people/", pages.people, name="people"),
    path("people/<uuid:id>/", pages.person, name="person"),
    path("people/<uuid:id>/remove/", pages.remove_person, name="remove_person"),
    path("invitations/<int:id>/withdraw/", pages.withdraw_invitation, name="withdraw_invitation"),
    path("plans/", pages.plans, name="plans"),
    path("plans/new/", pages.plan, name="new_plan"),
    path("plans/<int:id>/", pages.plan, name="plan"),
    path("plans/<int:id>/delete/", pages.delete_plan, name="delete_plan"),
    path("models/", connections.connections, name="connections"),
    path("models/new/", connections.connection, name="new_connection"),
    path("models/new/test/", connections.try_out),
    path("models/<uuid:id>/", connections.connection, name="connection"),
    path("models/<uuid:id>/test/", connections.try_out),
    path("models/<uuid:id>/delete/", connections.delete, name="delete_connection"),
    path("apps/", shared_apps.apps, name="apps"),
    path("apps/<int:id>/remove/", shared_apps.remove, name="remove_app"),
    path("apps/addresses/<int:id>/confirm/", shared_apps.confirm_address, name="confirm_address"),
    path("learning/", learning.learning, name="learning"),
    path("log/", pages.log, name="log"),
]
