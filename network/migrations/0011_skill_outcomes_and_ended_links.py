from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


def count_for_only_versions(apps: Any, _: object) -> None:
    """Outcomes were counted for a skill as a whole. They can be given to a version only if it is the only one."""
    skills, versions = apps.get_model("network", "Skill").objects, apps.get_model("network", "SkillVersion").objects
    for skill in skills.filter(version=1).exclude(successes=0, failures=0).iterator():
        versions.filter(skill=skill).update(successes=skill.successes, failures=skill.failures)


class Migration(migrations.Migration):
    dependencies = [
        ("network", "0010_encrypt_secrets_and_hash_sessions"),
    ]

    operations = [
        migrations.CreateModel(
            name="EndedLink",
            fields=[
                (
                    "key",
                    models.CharField(
                        help_text="The link's public id, or its code's digest.",
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "how",
                    models.CharField(
                        choices=[("used", "Used"), ("withdrawn", "Withdrawn"), ("expired", "Expired")], max_length=16
                    ),
                ),
            ],
        ),
        migrations.RemoveField(
            model_name="skill",
            name="read_version",
        ),
        migrations.AddField(
            model_name="skillversion",
            name="failures",
            field=models.PositiveIntegerField(default=0, help_text="While this version was in use."),
        ),
        migrations.AddField(
            model_name="skillversion",
            name="successes",
            field=models.PositiveIntegerField(default=0, help_text="While this version was in use."),
        ),
        migrations.AlterField(
            model_name="memory",
            name="used_at",
            field=models.DateTimeField(default=django.utils.timezone.now, help_text="When it was last stored."),
        ),
        migrations.AlterField(
            model_name="memory",
            name="uses",
            field=models.PositiveIntegerField(
                default=0, help_text="How often it was stored again, a day or more later."
            ),
        ),
        migrations.CreateModel(
            name="SeenDecision",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="network.moderationevent"
                    ),
                ),
            ],
        ),
        migrations.RunPython(count_for_only_versions, migrations.RunPython.noop),
    ]
