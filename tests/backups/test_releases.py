"""What each release stored, as a database and as a backup, opens whole in this one."""

import json
from datetime import timedelta
from importlib.metadata import version

import pytest
from allauth.mfa.adapter import get_adapter
from allauth.mfa.models import Authenticator
from django.core.management import call_command
from django.utils import timezone

from network.actions.maintenance import secret_key
from network.models import Agent, Decision, Message, Source
from network.models.alerts import Channel
from tests.backups import databases, visiting
from tests.backups.make_fixture import BACKUP, FIXTURES
from tests.backups.story import MADE_UP, NOWHERE
from tests.support.agents import error
from tests.support.samples import EMAIL

pytestmark = pytest.mark.slow

# A migration that means to drop, rename or rewrite something names it here, and has a test of its own.
CHANGED = {
    "auth_permission",
    "django_content_type",
    "network_agent.last_seq",  # by the restore
    "network_skill.read_version",  # dropped
    *("network_source.url", "network_source.token", "network_source.cursor"),  # these are encrypted
    *("network_channel.url", "network_channel.secret", "mfa_authenticator.data"),
}
SECRET_COLUMNS = [
    ("network_user", "password"),
    ("network_source", "token"),
    ("network_channel", "secret"),
    ("django_session", "session_key"),
    ("oauth2_provider_application", "client_secret"),
]
FULL = FIXTURES / "0.1.0-dde135c"  # it has rows in every table that the release writes, sessions aside

every_release = pytest.mark.parametrize("release", sorted(FIXTURES.iterdir()), ids=lambda folder: folder.name)


@pytest.mark.one_database
def test_this_release_has_a_fixture():
    assert (FIXTURES / version("chaperone-network")).is_dir(), "Run: python -m tests.backups.make_fixture"


@every_release
@pytest.mark.one_database
def test_its_database_opens(release, switch, settings):
    settings.SECRET_KEY = header_of(release)["secret_key"] or settings.SECRET_KEY
    switch("sqlite", release)
    call_command("migrate", verbosity=0)
    assert_whole_and_usable(release)


@every_release
def test_its_backup_opens(release, switch, vendor, quick_schema, settings):
    switch(vendor)
    assert databases.run("restore", release / BACKUP) is None
    if header_of(release)["secret_key"]:
        settings.SECRET_KEY = (settings.DATA_DIR / "secret_key").read_text()  # as the next start does
    assert_whole_and_usable(release)


@every_release
@pytest.mark.one_database
def test_it_holds_no_secret_that_is_not_made_up(release):
    tables = databases.contents((release / BACKUP).read_bytes())
    held = {header_of(release)["secret_key"], *(row["data"]["secret"] for row in tables["mfa_authenticator"])}
    for table, column in SECRET_COLUMNS:
        held |= {row[column] for row in tables[table]}
    assert held <= {None, "", "!", *MADE_UP.values()}


def test_a_restore_leaves_every_agent_paused_until_an_administrator_resumes(switch, vendor, quick_schema):
    switch(vendor)
    assert databases.run("restore", FIXTURES / "0.1.0" / BACKUP, paused=True) is None
    ada, bob = map(visiting.with_new_key, ("ada", "bob"))
    assert error(ada.try_send(bob, "Hello.")) == "403 paused"
    visiting.signed_in("admin@example.org").press("/console/rules/", "Resume the network")
    assert ada.send(bob, "Hello.")["status"] == "delivered"


def header_of(release):
    return databases.lines_of((release / BACKUP).read_bytes())[0]


def assert_whole_and_usable(release):
    then, now = databases.contents((release / BACKUP).read_bytes()), databases.contents(databases.backup())
    deleted = {row["id"] for row in then["network_agent"] if row["deleted_at"]}
    for row in then["network_message"]:
        if row["state"] == "discarded" and row["sender_id"] in deleted:  # an upgrade erases these
            row.update(text="", inert_text="", extract={}, details=[], risk=0.0, risk_signals=[])
    for table, rows in then.items():
        if rows and table not in CHANGED:
            kept = [column for column in rows[0] if f"{table}.{column}" not in CHANGED]
            assert _in_any_order(now[table], kept) == _in_any_order(rows, kept), table

    secret_key.take_into_use()  # as a start does
    if release == FULL:
        assert_secrets_and_history_are_kept()
    olive, admin = visiting.signed_in("olive@example.org"), visiting.signed_in("admin@example.org")
    ada, bob, paused, suspended = map(visiting.with_new_key, ("ada", "bob", "cyd", "spam"))
    (adas_row,) = (row["id"] for row in then["network_agent"] if row["handle"] == "ada")
    delivered = [row for row in then["network_message"] if row["recipient_id"] == adas_row and row["seq"]]
    assert {m["seq"]: m["id"] for m in visiting.mail(ada)} == {row["seq"]: row["public_id"] for row in delivered}
    assert ada.profile(bob)["card"]["headline"] == "Bakery"
    assert "200.50 EUR" in olive.visit("/agents/ada/deals/").text
    assert "It was a joke." in admin.visit("/console/agents/spam/").text
    assert error(paused.try_send(ada, "Hello.")) == "403 paused"
    assert error(suspended.try_send(ada, "Hello.")) == "403 suspended"
    assert ada.send(bob, f"It is still {EMAIL}")["status"] == "delivered"

    waiting = Decision.objects.filter(status="open", kind="outgoing")
    waiting.update(expires_at=timezone.now() + timedelta(days=1))  # however old the fixture is by now
    olive.press(waiting.get().get_absolute_url(), "Send")
    assert bob.summaries()[-1].startswith("This still waits")
    visiting.two_agent_journey(olive, ada, bob)


def assert_secrets_and_history_are_kept():
    source = Source.objects.get()
    assert (source.url, source.token) == ("https://jobs.example.org/feed.xml", MADE_UP["source token"])
    assert {channel.kind: (channel.url, channel.secret) for channel in Channel.objects.all()} == {
        "webhook": (f"{NOWHERE}/hook", MADE_UP["webhook secret"]),
        "push": (f"{NOWHERE}/push", MADE_UP["device secret"]),
    }
    assert get_adapter().decrypt(Authenticator.objects.get().data["secret"]) == MADE_UP["authenticator"]
    assert Agent.objects.get(handle="cyd").mode_before_pause == "ask_deals"
    assert Message.objects.get(is_edited=True).text == "I edited this one."
    assert Message.objects.get(state="discarded").text == ""


def _in_any_order(rows, columns):
    return sorted(
        ([row[column] for column in columns] for row in rows), key=lambda row: json.dumps(row, sort_keys=True)
    )
