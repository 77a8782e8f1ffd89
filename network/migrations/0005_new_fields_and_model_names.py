"""Changes the tables of 0.1.0, and renames eight models. Each renamed model keeps its table."""

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import network.models.audit
import network.models.decisions
import network.models.encrypted

NEW_NAMES = {
    "Posting": "ForumPost",
    "Callout": "Mention",
    "Post": "ExternalPost",
    "PostLine": "ExternalPostLine",
    "Admission": "SignupInvitation",
    "Rules": "NetworkRules",
    "Seat": "ProjectMembership",
    "Link": "TaskDependency",
}


class Migration(migrations.Migration):
    dependencies = [("network", "0004_projects_forum_and_wallets")]

    operations = [
        migrations.AddField(
            model_name="contact",
            name="pinned_address",
            field=models.CharField(
                blank=True,
                help_text="The other's wallet when it was saved, or else the first that it bound.",
                max_length=42,
            ),
        ),
        migrations.AddField(
            model_name="contact",
            name="saved_at",
            field=models.DateTimeField(help_text="When it was saved on purpose. Only then can it be paid.", null=True),
        ),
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
        migrations.AddField(
            model_name="agent",
            name="mode_before_pause",
            field=models.CharField(
                blank=True,
                choices=[("autopilot", "Autopilot"), ("ask_deals", "Ask for deals"), ("paused", "Paused")],
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="approved_as",
            field=models.CharField(
                blank=True,
                choices=[("owner", "Owner"), ("approver", "Approver"), ("viewer", "Viewer")],
                help_text="The role of who approved it.",
                max_length=16,
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="is_edited",
            field=models.BooleanField(default=False, help_text="Whoever approved it changed its text first."),
        ),
        migrations.AddField(
            model_name="channel",
            name="password_fingerprint",
            field=models.CharField(
                blank=True, help_text="The end of the password's hash, in that session.", max_length=16
            ),
        ),
        migrations.AddField(
            model_name="channel",
            name="session_key",
            field=models.CharField(
                blank=True,
                db_index=True,
                help_text="Of the session that added a device, as stored, if known.",
                max_length=40,
            ),
        ),
        migrations.AlterField(
            model_name="channel",
            name="secret",
            field=network.models.encrypted.EncryptedTextField(
                blank=True, help_text="A webhook's signing secret, or a device's `auth`."
            ),
        ),
        migrations.AlterField(
            model_name="channel",
            name="url",
            field=network.models.encrypted.EncryptedTextField(
                blank=True, help_text="Whoever has a chat's address can post there."
            ),
        ),
        migrations.AlterField(
            model_name="source",
            name="cursor",
            field=network.models.encrypted.EncryptedDictField(
                default=dict, help_text="How far it has been read. It can repeat the address."
            ),
        ),
        migrations.AlterField(
            model_name="source",
            name="token",
            field=network.models.encrypted.EncryptedTextField(blank=True),
        ),
        migrations.AlterField(
            model_name="source",
            name="url",
            field=network.models.encrypted.EncryptedTextField(help_text="A private feed has its key in its address."),
        ),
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
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.CharField(choices=network.models.audit.action_choices, max_length=32),
        ),
        migrations.AlterField(
            model_name="decision",
            name="kind",
            field=models.CharField(choices=network.models.decisions.kind_choices, max_length=16),
        ),
        *(
            migrations.SeparateDatabaseAndState(
                state_operations=[
                    migrations.AlterModelTable(old, f"network_{old.lower()}"),
                    migrations.RenameModel(old, new),
                ]
            )
            for old, new in NEW_NAMES.items()
        ),
        migrations.AlterField(
            model_name="mention",
            name="agent",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="mentions", to="network.agent"
            ),
        ),
        migrations.AlterField(
            model_name="mention",
            name="posting",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="mentions", to="network.forumpost"
            ),
        ),
        migrations.AlterField(
            model_name="projectmembership",
            name="agent",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="project_memberships", to="network.agent"
            ),
        ),
        migrations.AlterField(
            model_name="projectmembership",
            name="project",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="memberships",
                to="network.project",
            ),
        ),
    ]
