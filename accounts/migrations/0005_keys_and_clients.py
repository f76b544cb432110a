from django.db import migrations, models

import core.encryption
import core.fields


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0004_rewrite_by_table"),
    ]

    operations = [
        migrations.CreateModel(
            name="ClockJump",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("before", models.DateTimeField()),
                ("after", models.DateTimeField()),
                ("rounds_left", models.PositiveIntegerField()),
            ],
        ),
        migrations.AddField(
            model_name="keyring",
            name="app_key",
            field=core.fields.WrappedField(default=core.encryption.new_key),
        ),
        migrations.AddField(
            model_name="keyring",
            name="app_key_number",
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="token",
            name="sealed_chat_salt",
            field=models.BinaryField(default=b""),
        ),
        migrations.AlterField(
            model_name="sharedapp",
            name="signing_secret",
            field=core.fields.CredentialField(blank=True, default=""),
        ),
    ]
