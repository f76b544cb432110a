import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_keys_and_clients"),
        ("chats", "0002_move_models_out"),
    ]

    operations = [
        migrations.AddField(
            model_name="chat",
            name="app_key_number",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="chat",
            name="client",
            field=models.CharField(
                choices=[("page", "Page"), ("token", "Token"), ("shared_app", "Shared App"), ("import", "Import")],
                default="page",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="chat",
            name="consented_to",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="chat",
            name="notes_sent_to",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="chat",
            name="shared_app",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="accounts.sharedapp",
            ),
        ),
        migrations.AddField(
            model_name="chat",
            name="token",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="accounts.token",
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="answer_hash",
            field=models.CharField(blank=True, max_length=32, null=True),
        ),
        migrations.AddField(
            model_name="message",
            name="app_key_number",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
    ]
