from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_initial")]

    operations = [
        migrations.DeleteModel("Lease"),
        migrations.AlterField(
            "token",
            "project",
            models.ForeignKey(
                "projects.project", models.DO_NOTHING, null=True, blank=True, db_constraint=False, db_index=False
            ),
        ),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.DeleteModel("KeyCheck"),  # core declares it, with the same table
                migrations.RemoveField("token", "project"),
                migrations.AddField("token", "project_id", models.UUIDField(null=True, blank=True)),
            ]
        ),
    ]
