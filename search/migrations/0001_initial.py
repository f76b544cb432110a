import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import core.encryption
import core.fields


class Migration(migrations.Migration):
    dependencies = [
        ("chats", "0002_move_models_out"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        # An earlier migration has made these tables.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="SearchIndex",
                    fields=[
                        ("id", models.UUIDField(default=uuid.uuid4, editable=False, primary_key=True, serialize=False)),
                        ("key", core.fields.WrappedField(default=core.encryption.new_key)),
                        ("embedding_model", models.CharField(blank=True, max_length=500)),
                        ("revision", models.BigIntegerField(default=0)),
                        ("shelvings", models.BigIntegerField(default=0)),
                        (
                            "person",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="+",
                                to=settings.AUTH_USER_MODEL,
                            ),
                        ),
                    ],
                ),
                migrations.CreateModel(
                    name="IndexedMessage",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("sealed", models.BinaryField()),
                        (
                            "message",
                            models.OneToOneField(
                                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="chats.message"
                            ),
                        ),
                        (
                            "index",
                            models.ForeignKey(
                                on_delete=django.db.models.deletion.CASCADE,
                                related_name="entries",
                                to="search.searchindex",
                            ),
                        ),
                    ],
                ),
            ]
        ),
    ]
