from django.db import migrations

import core.fields


class Migration(migrations.Migration):
    dependencies = [
        ("providers", "0001_initial"),
    ]

    operations = [
        migrations.AlterField(
            model_name="connection",
            name="api_key",
            field=core.fields.CredentialField(blank=True, default=""),
        ),
    ]
