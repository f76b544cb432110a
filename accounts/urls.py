from allauth.account.urls import urlpatterns as allauth_patterns
from allauth.socialaccount.providers.openid_connect import views as openid
from django.urls import include, path
from django.views.generic import RedirectView

from accounts.api.views import StatusView
from accounts.views import settings, shared_apps, sign_in

# Two features are left out: changing one's address, by which apps identify a person, and signing in by a mailed code.
FROM_ALLAUTH = {
    *("account_login", "account_logout", "account_inactive", "account_signup", "account_reauthenticate"),
    *("account_change_password", "account_set_password", "account_confirm_email", "account_reset_password_done"),
    *("account_reset_password_from_key", "account_reset_password_from_key_done"),
}

urlpatterns = [
    path("accounts/", include([pattern for pattern in allauth_patterns if pattern.name in FROM_ALLAUTH])),
    path("accounts/password/reset/", sign_in.reset_password, name="account_reset_password"),
    path("accounts/email/", RedirectView.as_view(pattern_name="account"), name="account_email"),
    path("accounts/2fa/", include("allauth.mfa.urls")),
    path("accounts/sso/", include("allauth.socialaccount.urls")),
    path("accounts/oidc/<provider_id>/login/", sign_in.at_provider(openid.login), name="openid_connect_login"),
    path(
        "accounts/oidc/<provider_id>/login/callback/",
        sign_in.at_provider(openid.callback),
        name="openid_connect_callback",
    ),
    path("join/<str:secret>/", sign_in.join, name="join"),
    path("settings/", settings.account, name="account"),
    path("settings/tokens/", settings.token_list, name="tokens"),
    path("settings/tokens/<uuid:id>/revoke/", settings.revoke_token, name="revoke_token"),
    path("settings/apps/", shared_apps.apps, name="apps"),
    path("settings/apps/<int:id>/", shared_apps.allow, name="allow_app"),
    path("settings/data/", settings.data, name="data"),
    path("settings/data/export/", settings.export, name="export_account"),
    path("settings/data/close/", settings.close, name="close_account"),
]
api_urlpatterns = [
    path("status/", StatusView.as_view()),
]
