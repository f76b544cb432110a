from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from accounts import export, export_registry

        export_registry.register("account", export.MODELS, export.account)
