from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from accounts import exports, holdings

        holdings.register("account", exports.MODELS, exports.account)
