from django.urls import path

from console import api
from console.connections import api as connections_api
from console.connections import views as connections
from console.views import installation, learning, people, plans, shared_apps

app_name = "console"
urlpatterns = [
    path("", installation.overview, name="overview"),
    path("settings/", installation.settings, name="settings"),
    path("people/", people.people, name="people"),
    path("people/<uuid:id>/", people.person, name="person"),
    path("people/<uuid:id>/remove/", people.remove_person, name="remove_person"),
    path("invitations/<int:id>/withdraw/", people.withdraw_invitation, name="withdraw_invitation"),
    path("plans/", plans.plans, name="plans"),
    path("plans/new/", plans.plan, name="new_plan"),
    path("plans/<int:id>/", plans.plan, name="plan"),
    path("plans/<int:id>/delete/", plans.delete_plan, name="delete_plan"),
    path("models/", connections.connections, name="connections"),
    path("models/new/", connections.connection, name="new_connection"),
    path("models/new/test/", connections.try_out),
    path("models/<uuid:id>/", connections.connection, name="connection"),
    path("models/<uuid:id>/test/", connections.try_out),
    path("models/<uuid:id>/delete/", connections.delete, name="delete_connection"),
    path("apps/", shared_apps.apps, name="apps"),
    path("apps/<int:id>/key/", shared_apps.replace_key, name="replace_app_key"),
    path("apps/<int:id>/remove/", shared_apps.remove, name="remove_app"),
    path("apps/addresses/<int:id>/confirm/", shared_apps.confirm_address, name="confirm_address"),
    path("learning/", learning.learning, name="learning"),
    path("log/", installation.log, name="log"),
]
api_urlpatterns = [
    path("org/", api.OrganisationView.as_view()),
    path("org/connections/", connections_api.ConnectionListView.as_view()),
    path("org/connections/<uuid:id>/", connections_api.ConnectionDetailView.as_view()),
    path("org/connections/<uuid:id>/test/", connections_api.ConnectionTestView.as_view()),
]
