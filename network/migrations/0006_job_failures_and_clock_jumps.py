import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("network", "0005_saved_contacts"),
    ]

    operations = [
        migrations.CreateModel(
            name="ClockJump",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("before", models.DateTimeField()),
                ("after", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="JobFailure",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("job", models.CharField(help_text="What was being done, such as “Matching a card”.", max_length=64)),
                (
                    "row_id",
                    models.BigIntegerField(default=0, help_text="The row's primary key, or 0 for the job as a whole."),
                ),
                (
                    "error",
                    models.CharField(
                        help_text="The exception's class. Its words could quote someone's text.", max_length=128
                    ),
                ),
                ("first_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("last_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "ended_at",
                    models.DateTimeField(
                        help_text="When the job worked again, or the row was repaired or gone.", null=True
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("job", "row_id"), name="one_failure_per_job_and_row")],
            },
        ),
    ]
