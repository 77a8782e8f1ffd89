"""Gives eight models plainer names. Each keeps its table, so nothing changes in the database."""

from django.db import migrations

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
    dependencies = [("network", "0011_skill_outcomes_and_ended_links")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterModelTable(old, f"network_{old.lower()}"),
                migrations.RenameModel(old, new),
            ]
        )
        for old, new in NEW_NAMES.items()
    ]
