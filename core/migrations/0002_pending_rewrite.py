import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="PendingRewrite",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("table", models.CharField(max_length=63)),
                ("reason", models.PositiveSmallIntegerField(choices=[(1, "Expiry"), (2, "Deletion"), (3, "Erasure")])),
                ("requested_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
    ]
