from typing import Any

from django.db import migrations

EXPIRY, ERASURE = 1, 3


def schedule_every_table(apps: Any, editor: Any) -> None:
    """Earlier versions left deleted rows in large files, so each table is rewritten once."""
    alias, pending = editor.connection.alias, apps.get_model("core", "PendingRewrite")
    if installation := apps.get_model("accounts", "Installation").objects.using(alias).first():
        reason = ERASURE if installation.deleted_at else EXPIRY
        tables = editor.connection.introspection.table_names()
        pending.objects.using(alias).bulk_create(pending(table=table, reason=reason) for table in tables)


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_move_models_out"),
        ("chats", "0002_move_models_out"),
        ("core", "0002_pending_rewrite"),
    ]

    operations = [
        migrations.RunPython(schedule_every_table, migrations.RunPython.noop),
        migrations.RemoveField("installation", "deleted_at"),
    ]
