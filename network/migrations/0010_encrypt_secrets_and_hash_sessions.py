import hashlib
import json
from typing import Any

from django.db import migrations
from django.db.models import OuterRef, Subquery
from django.db.models.functions import Right
from django.utils.crypto import salted_hmac

from network import encryption


def encrypt_secrets(apps: Any, schema_editor: Any) -> None:
    """Only under the key that the server last ran with. Otherwise the server encrypts them when it next starts.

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


def hash_session_keys(apps: Any, schema_editor: Any) -> None:
    sessions = apps.get_model("sessions", "Session").objects
    for key in list(sessions.values_list("pk", flat=True)):
        sessions.filter(pk=key).update(session_key=hashlib.sha256(key.encode()).hexdigest()[:40])


def tie_devices_to_passwords(apps: Any, schema_editor: Any) -> None:
    password = apps.get_model("network", "User").objects.filter(pk=OuterRef("user")).values("password")
    devices = apps.get_model("network", "Channel").objects.filter(kind="push")
    devices.update(password_fingerprint=Right(Subquery(password), 16))


class Migration(migrations.Migration):
    dependencies = [
        ("network", "0009_encrypted_fields_and_device_sessions"),
        ("mfa", "0003_authenticator_type_uniq"),
        ("sessions", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (encrypt_secrets, hash_session_keys, tie_devices_to_passwords)
    ]
