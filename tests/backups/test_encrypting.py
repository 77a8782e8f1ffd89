"""Secrets that 0.1.0 stored in plain text are encrypted by an upgrade or a restore, and go on working."""

import secrets
from datetime import timedelta
from types import SimpleNamespace

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.sessions.backends.db import SessionStore as PlainSessionStore
from django.core import signing
from django.core.management import call_command
from django.utils import timezone

from dashboard.sessions import SessionStore
from network import encryption
from network.actions.maintenance import secret_key
from network.digests import digest
from network.models import Source
from network.queries import alerts
from tests.backups import databases
from tests.backups.make_fixture import FIXTURES

pytestmark = pytest.mark.slow


@pytest.fixture
def old(switch):
    """The release's database, with one of each secret stored as that release stored it."""
    switch("sqlite", FIXTURES / "0.1.0")
    models = databases.models()
    made = SimpleNamespace(
        **{name: secrets.token_hex(16) for name in ("hook", "push", "feed", "app", "seed", "cookie")}
    )
    user = models.User.objects.get(email="olive@example.org")
    models.KeyInUse.objects.update_or_create(pk=1, defaults={"digest": digest("secret key")})
    for kind, value in (("webhook", made.hook), ("push", made.push)):
        models.Channel.objects.create(user=user, kind=kind, url=f"https://127.0.0.1/{value}", secret=value)
    url = f"https://127.0.0.1/{made.feed}"
    models.Source.objects.create(kind="rss", url=url, token=made.feed, cursor={"url": url})
    models.Authenticator.objects.create(user=user, type="totp", data={"secret": made.app})
    models.Authenticator.objects.create(user=user, type="recovery_codes", data={"seed": made.seed, "used_mask": 1})
    data = signing.dumps({"_auth_user_id": str(user.pk)}, salt=PlainSessionStore().key_salt, compress=True)
    models.Session.objects.create(pk=made.cookie, session_data=data, expire_date=timezone.now() + timedelta(1))
    return made


@pytest.mark.one_database
def test_an_upgrade_encrypts_them(old):
    call_command("migrate", verbosity=0)
    assert_encrypted_and_whole(old)


def test_old_and_new_backups_restore_on_a_machine_with_another_key(
    old, switch, vendor, quick_schema, settings, tmp_path
):
    for name in ("old", "new"):
        (backup := tmp_path / name).write_bytes(databases.backup(settings.SECRET_KEY))
        switch(vendor)
        settings.SECRET_KEY = secrets.token_urlsafe(50)
        assert databases.run("restore", backup) is None
        settings.SECRET_KEY = (tmp_path / "secret_key").read_text()
        secret_key.take_into_use()  # as the server does when it starts
        assert_encrypted_and_whole(old)


def assert_encrypted_and_whole(made):
    everything = str(databases.contents(databases.backup()))
    assert [name for name, value in vars(made).items() if value in everything] == []
    channels = {(row.url, row.secret) for row in alerts.live_channels()}
    assert channels == {(f"https://127.0.0.1/{value}", value) for value in (made.hook, made.push)}
    source = Source.objects.get(url=f"https://127.0.0.1/{made.feed}")
    assert (source.token, source.cursor) == (made.feed, {"url": source.url})
    app, codes = (Authenticator.objects.get(type=kind).data for kind in ("totp", "recovery_codes"))
    assert [encryption.decrypt(app["secret"]), encryption.decrypt(codes["seed"])] == [made.app, made.seed]
    assert codes["used_mask"] == 1
    assert SessionStore(made.cookie)["_auth_user_id"] == str(alerts.live_channels()[0].user_id)
