"""Fills the new fields, encrypts stored secrets, and erases what deleted agents wrote but never delivered."""

import hashlib
import json
from typing import Any

from django.db import migrations
from django.db.models import Exists, F, OuterRef, Q, Subquery
from django.db.models.functions import Right
from django.utils.crypto import salted_hmac

from network import encryption


def mark_saved(apps: Any, _: object) -> None:
    """Keep payable, at their present address, only the contacts that are known to have been saved on purpose.

    Such a contact has an audit entry for the saving, or was listed before both sides had written.
    """
    contacts, audit, wallets = (apps.get_model("network", name).objects for name in ("Contact", "AuditEntry", "Wallet"))
    entry = audit.filter(agent=OuterRef("agent"), other=OuterRef("other"), action="contact.saved")
    saved = contacts.exclude(listed_at=None).filter(Exists(entry) | Q(reached=False) | Q(heard=False))
    saved.update(saved_at=F("listed_at"))
    address = wallets.filter(agent=OuterRef("other")).values("address")
    saved.filter(Exists(address)).update(pinned_address=Subquery(address))


def fill_mode_before_pause(apps: Any, _: object) -> None:
    for agent in apps.get_model("network", "Agent").objects.filter(mode="paused"):
        changes = agent.audit.filter(action="mode.changed").order_by("-pk").values_list("detail", flat=True)
        has_whole_trail = agent.audit.filter(action="agent.registered").exists()
        earlier = (change["mode"] for change in changes if change["mode"] != "paused")
        agent.mode_before_pause = next(earlier, "autopilot" if has_whole_trail else "")
        agent.save(update_fields=["mode_before_pause"])


def mark_edited_messages(apps: Any, _: object) -> None:
    """Mark the messages that an approver edited. `approved_as` stays blank, since the role was not recorded."""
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


def encrypt_secrets(apps: Any, _: object) -> None:
    """Encrypt the secrets, if the key is the one that the server last ran with. Otherwise its next start does.

    A restore, or a command that lacks the server's settings, runs under a key that may be about to be thrown away.
    """
    digest = salted_hmac("chaperone.content", json.dumps(["secret key"]), algorithm="sha256").hexdigest()
    if not apps.get_model("network", "KeyInUse").objects.filter(digest=digest).exists():
        return
    for name, fields in (("Channel", ["url", "secret"]), ("Source", ["url", "token", "cursor"])):
        for row in apps.get_model("network", name).objects.only(*fields):
            row.save(update_fields=fields)  # these fields read plain values, and write encrypted ones
    for factor in apps.get_model("mfa", "Authenticator").objects.filter(type__in=["totp", "recovery_codes"]):
        for key in factor.data.keys() & {"secret", "seed"}:
            factor.data[key] = encryption.encrypt(factor.data[key])
        factor.save(update_fields=["data"])


def hash_session_keys(apps: Any, _: object) -> None:
    sessions = apps.get_model("sessions", "Session").objects
    for key in list(sessions.values_list("pk", flat=True)):
        sessions.filter(pk=key).update(session_key=hashlib.sha256(key.encode()).hexdigest()[:40])


def tie_devices_to_passwords(apps: Any, _: object) -> None:
    password = apps.get_model("network", "User").objects.filter(pk=OuterRef("user")).values("password")
    devices = apps.get_model("network", "Channel").objects.filter(kind="push")
    devices.update(password_fingerprint=Right(Subquery(password), 16))


def count_for_only_versions(apps: Any, _: object) -> None:
    """Give a skill's outcomes to its only version. They were counted by skill, so several cannot share them."""
    skills, versions = apps.get_model("network", "Skill").objects, apps.get_model("network", "SkillVersion").objects
    for skill in skills.filter(version=1).exclude(successes=0, failures=0).iterator():
        versions.filter(skill=skill).update(successes=skill.successes, failures=skill.failures)


class Migration(migrations.Migration):
    dependencies = [
        ("network", "0005_new_fields_and_model_names"),
        ("mfa", "0003_authenticator_type_uniq"),
        ("sessions", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(mark_saved, migrations.RunPython.noop),
        migrations.RunPython(fill_mode_before_pause, migrations.RunPython.noop),
        migrations.RunPython(mark_edited_messages, migrations.RunPython.noop),
        migrations.RunPython(erase_undelivered, migrations.RunPython.noop),
        migrations.RunPython(encrypt_secrets, migrations.RunPython.noop),
        migrations.RunPython(hash_session_keys, migrations.RunPython.noop),
        migrations.RunPython(tie_devices_to_passwords, migrations.RunPython.noop),
        migrations.RunPython(count_for_only_versions, migrations.RunPython.noop),
    ]
