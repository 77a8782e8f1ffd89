"""What each release stored, as a database and as a backup, opens whole in this one."""

import json
from datetime import timedelta
from importlib.metadata import version

import pytest
from django.core.management import call_command
from django.utils import timezone

from network.models import Decision
from tests.backups import databases, visiting
from tests.backups.make_fixture import BACKUP, FIXTURES
from tests.support.agents import error
from tests.support.samples import EMAIL

# A migration that means to drop, rename or rewrite something names it here, and has a test of its own.
CHANGED = {
    "auth_permission",
    "django_content_type",
    "network_agent.last_seq",  # by the restore
}
CREDENTIALS = ("session", "token", "recoverycode", "setuplink", "channel", "authenticator", "socialapp", "application")

every_release = pytest.mark.parametrize("release", sorted(FIXTURES.iterdir()), ids=lambda folder: folder.name)


@pytest.mark.once
def test_this_release_has_a_fixture():
    assert (FIXTURES / version("chaperone-network")).is_dir(), "Run: python -m tests.backups.make_fixture"


@every_release
@pytest.mark.once
def test_its_database_opens(release, switch):
    switch("sqlite", release)
    call_command("migrate", verbosity=0)
    assert_no_credentials(databases.contents(databases.backup()))
    assert_whole_and_usable(release)


@every_release
def test_its_backup_opens(release, switch, vendor, quick_schema):
    assert databases.lines_of((release / BACKUP).read_bytes())[0]["secret_key"] is None
    switch(vendor)
    assert databases.run("restore", release / BACKUP) is None
    assert_whole_and_usable(release)


def test_a_restore_can_leave_every_agent_paused_until_an_administrator_resumes(switch, vendor, quick_schema):
    switch(vendor)
    assert databases.run("restore", FIXTURES / version("chaperone-network") / BACKUP, paused=True) is None
    ada, bob = map(visiting.with_new_key, ("ada", "bob"))
    assert error(ada.try_send(bob, "Hello.")) == "403 paused"
    visiting.signed_in("admin@example.org").press("/console/rules/", "Resume the network")
    assert ada.send(bob, "Hello.")["status"] == "delivered"


def assert_no_credentials(tables):
    assert [name for name, rows in tables.items() if rows and name.endswith(CREDENTIALS)] == []
    assert {user["password"] for user in tables["network_user"]} == {"!"}
    assert {source["token"] for source in tables["network_source"]} == {""}


def assert_whole_and_usable(release):
    then, now = databases.contents((release / BACKUP).read_bytes()), databases.contents(databases.backup())
    for table, rows in then.items():
        if rows and table not in CHANGED:
            kept = [column for column in rows[0] if f"{table}.{column}" not in CHANGED]
            assert _in_any_order(now[table], kept) == _in_any_order(rows, kept), table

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


def _in_any_order(rows, columns):
    return sorted(
        ([row[column] for column in columns] for row in rows), key=lambda row: json.dumps(row, sort_keys=True)
    )
