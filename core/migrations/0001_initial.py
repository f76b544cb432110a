from django.db import migrations, models

import core.fields


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_move_models_out"),
    ]

    operations = [
        # An earlier migration has made this table.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.CreateModel(
                    name="KeyCheck",
                    fields=[
                        (
                            "id",
                            models.BigAutoField(
                                auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                            ),
                        ),
                        ("value", core.fields.WrappedField()),
                    ],
                    options={"db_table": "accounts_keycheck"},
                ),
            ]
        ),
        migrations.CreateModel(
            name="JobLease",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("job", models.CharField(max_length=40)),
                ("person_id", models.UUIDField()),
                ("until", models.DateTimeField()),
                ("running", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("job", "person_id"), name="one_lease_a_job_and_person")]
            },
        ),
    ]
