import uuid

import django.utils.timezone
from django.db import migrations, models

import core.fields


class Migration(migrations.Migration):
    dependencies = [
        ("chats", "0002_move_models_out"),
    ]

    operations = [
        # An earlier migration has made this table.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="Connection",
                    fields=[
                        ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                        ("name", models.CharField(max_length=60)),
                        ("base_url", models.CharField(max_length=500)),
                        ("api_key", core.fields.WrappedField(blank=True, default="")),
                        (
                            "location",
                            models.CharField(
                                choices=[("outside", "Outside: someone else runs it"), ("local", "On my machines")],
                                default="outside",
                                max_length=8,
                            ),
                        ),
                        ("context_window", models.PositiveIntegerField(blank=True, null=True)),
                        ("offers", models.JSONField(default=list)),
                        ("fault", models.CharField(blank=True, max_length=300)),
                        ("checked_at", models.DateTimeField(blank=True, null=True)),
                        ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                    ],
                ),
            ]
        ),
    ]
