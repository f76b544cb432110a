from importlib import import_module

from django.urls import include, path, re_path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from console import admin
from core import error_views

# Chats come first, since a turn is the call that is made most.
WITH_API = ["chats", "memory", "search", "learning", "providers", "projects", "transfer", "accounts", "console"]

urlpatterns = [
    path("api/v1/", include([call for app in WITH_API for call in import_module(f"{app}.urls").api_urlpatterns])),
    path("api/v1/schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/v1/docs/", SpectacularSwaggerSplitView.as_view(template_name="api.html"), name="api_docs"),
    re_path("^api/", error_views.no_such_call),
    path("v1/", include("gateway.urls")),
    path("", include("ops.urls")),
    path("", RedirectView.as_view(pattern_name="memory:page"), name="home"),
    path("", include("accounts.urls")),
    path("settings/memory/", include("memory.urls")),
    path("", include("chats.urls")),
    path("", include("search.urls")),
    path("", include("transfer.urls")),
    path("", include("agents.urls")),
    path("projects/", include("projects.urls")),
    path("console/", include("console.urls")),
    path("admin/", admin.site.urls),
]

handler400 = error_views.bad_request
handler403 = error_views.forbidden
handler404 = error_views.not_found
handler500 = error_views.server_error
