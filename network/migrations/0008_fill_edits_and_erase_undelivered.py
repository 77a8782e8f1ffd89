"""Fills the new fields from the audit trail, and erases what deleted agents wrote but never delivered."""

from typing import Any

from django.db import migrations


def fill_mode_before_pause(apps: Any, _: object) -> None:
    for agent in apps.get_model("network", "Agent").objects.filter(mode="paused"):
        changes = agent.audit.filter(action="mode.changed").order_by("-pk").values_list("detail", flat=True)
        has_whole_trail = agent.audit.filter(action="agent.registered").exists()
        earlier = (change["mode"] for change in changes if change["mode"] != "paused")
        agent.mode_before_pause = next(earlier, "autopilot" if has_whole_trail else "")
        agent.save(update_fields=["mode_before_pause"])


def mark_edited_messages(apps: Any, _: object) -> None:
    """The editor's role then was not recorded, so `approved_as` stays blank and pages say "a person"."""
    approvals = apps.get_model("network", "AuditEntry").objects.filter(
        action__in=["message.approved", "project.approved", "forum.approved"], detail__edited=True
    )
    messages = apps.get_model("network", "Message").objects
    messages.filter(public_id__in=approvals.values("about")).update(is_edited=True)
    messages.filter(original__public_id__in=approvals.values("about")).update(is_edited=True)


def erase_undelivered(apps: Any, _: object) -> None:
    left = apps.get_model("network", "Message").objects.filter(state="discarded", sender__deleted_at__isnull=False)
    terms = apps.get_model("network", "Terms").objects.filter(pk__in=left.values("terms"))
    terms.update(what="", amount="", currency="", due_date=None)
    left.update(text="", inert_text="", extract={}, details=[], risk=0, risk_signals=[])


class Migration(migrations.Migration):
    dependencies = [("network", "0007_edits_and_mode_before_pause")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (fill_mode_before_pause, mark_edited_messages, erase_undelivered)
    ]
