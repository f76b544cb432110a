"""import-linter holds the order of the packages for imports. These hold it where there is no import."""

import tomllib

from django.apps import apps
from django.conf import settings

ORDER = settings.PRODUCT_APPS


def test_the_apps_are_listed_in_the_order_that_imports_follow():
    linter = tomllib.loads((settings.BASE_DIR / "pyproject.toml").read_text())["tool"]["importlinter"]
    assert [layer for layer in linter["contracts"][0]["layers"] if layer in ORDER] == ORDER


def test_no_foreign_key_points_at_a_higher_package():
    keys = [
        (str(field), ORDER.index(model._meta.app_label), ORDER.index(field.related_model._meta.app_label))
        for model in apps.get_models()
        for field in model._meta.concrete_fields
        if model._meta.app_label in ORDER and field.is_relation
    ]
    assert len(keys) > 20
    assert [name for name, own, target in keys if target < own] == []
