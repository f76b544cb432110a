from django.urls import include, path, re_path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from chats.pages.urls import pages as chat_pages
from config import views
from config.features import FEATURES
from console import admin

urlpatterns = [
    path("api/v1/", include("config.api_urls")),
    path("api/v1/schema/", SpectacularJSONAPIView.as_view(), name="schema"),
    path("api/v1/docs/", SpectacularSwaggerSplitView.as_view(template_name="api.html"), name="api_docs"),
    re_path("^api/", views.no_such_call),
    path("v1/", include("chats.gateway.urls")),
    path("healthz", views.health),
    path("", RedirectView.as_view(pattern_name="memory:page"), name="home"),
    path("", include("accounts.urls")),
    path("settings/memory/", include("memory.urls")),
    *chat_pages,
    path("projects/", include("projects.urls")),
    path("console/", include("console.urls")),
    *(page for feature in FEATURES for page in feature.pages),
    path("", include("config.operations.urls")),
    path("admin/", admin.site.urls),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error
