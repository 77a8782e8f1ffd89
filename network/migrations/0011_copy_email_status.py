"""Gives the badge for a confirmed email address to the agents whose owners have one."""

from typing import Any

from django.db import migrations
from django.db.models import F


def copy_email_status(apps: Any, _: object) -> None:
    addresses = apps.get_model("account", "EmailAddress").objects.filter(verified=True, email__iexact=F("user__email"))
    ownerships = apps.get_model("network", "Membership").objects.filter(role="owner", user__in=addresses.values("user"))
    agents = apps.get_model("network", "Agent").objects.filter(pk__in=ownerships.values("agent"))
    agents.update(owner_email_is_confirmed=True)


class Migration(migrations.Migration):
    dependencies = [("network", "0010_reach_and_community"), ("account", "0009_emailaddress_unique_primary_email")]

    operations = [migrations.RunPython(copy_email_status, migrations.RunPython.noop)]
