from django.urls import path

from console import pages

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
    path("log/", pages.log, name="log"),
]
