from typing import Any

from django.conf import settings
from django.db import migrations, models


def find_makers(apps: Any, editor: Any) -> None:
    """A key whose maker has already gone keeps working, so that the upgrade stops no app. The console marks it."""
    people, shared_apps, log = (
        apps.get_model("accounts", name).objects.using(editor.connection.alias)
        for name in ("Person", "SharedApp", "AuditEntry")
    )
    for pk, name in list(shared_apps.values_list("pk", "name")):
        email = log.filter(action=f"Connected the app {name}").order_by("pk").values_list("owner", flat=True).last()
        maker = people.filter(email=email, is_owner=True, is_active=True).values_list("pk", flat=True).first()
        shared_apps.filter(pk=pk).update(key_made_by=maker)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0006_end_access_with_its_grant")]

    operations = [
        migrations.AlterField("sharedapp", "digest", models.CharField(max_length=64, null=True, unique=True)),
        migrations.AddField(
            "sharedapp",
            "key_made_by",
            models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"),
        ),
        migrations.RunPython(find_makers, migrations.RunPython.noop),
    ]
