"""A live network is backed up and restored elsewhere, and its agents and owners carry on."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from itertools import count
from threading import Event
from urllib.parse import urlsplit

import pytest
from django.core.management import call_command

from network.db import pgvector_index
from network.queries import index
from tests.backups import databases, visiting
from tests.backups.make_fixture import FIXTURES
from tests.backups.visiting import mail, moved, two_agent_journey
from tests.support.agents import error, ok
from tests.support.processes import COMMAND
from tests.support.waiting import eventually

pytestmark = pytest.mark.slow


def during_sends(back_up, sender, recipient):
    """Returns what the backup must hold, and all that the recipient has read by some time after it."""
    done = Event()
    ok(recipient.post("/contacts", handle=sender.handle))  # or it could send only so many without an answer

    def keep_sending():
        for n in count():
            sender.send(recipient, f"Message number {n}.")
            if done.wait(0.05):
                break
        sender.send(recipient, "This one is too late for the backup.")

    with ThreadPoolExecutor(1) as pool:
        sending = pool.submit(keep_sending)
        try:
            earlier = eventually(lambda: mail(recipient))
            back_up()
        finally:
            done.set()
        sending.result()
    return earlier, mail(recipient)


def assert_carries_on(olive, ada, bob, earlier, read):
    restored = mail(ada)
    assert len(earlier) <= len(restored) < len(read)
    assert restored == read[: len(restored)]
    assert bob.raw({"thread_id": earlier[0]["thread_id"], "message_id": earlier[0]["id"]}) == "Message number 0."
    two_agent_journey(olive, ada, bob, adas_cursor=read[-1]["seq"])


@pytest.mark.one_database
def test_from_one_server_to_another_by_the_commands(live, olive, ada, bob, stray, processes, settings):
    def back_up():
        made = processes.run("backup", "file", DATABASE_URL=live, CHAPERONE_SECRET_KEY=settings.SECRET_KEY)
        assert (made.returncode, made.stderr) == (0, "")

    earlier, read = during_sends(back_up, bob, ada)
    piped = {"input": (processes.folder / "file").read_bytes(), "env": processes.env, "capture_output": True}
    restored = subprocess.run([COMMAND, "restore", "-"], check=False, **piped)
    assert (restored.returncode, restored.stderr) == (0, b"")
    assert all(words in restored.stdout for words in (b"Every later Pause", b"`chaperone resume`"))

    processes.serve()
    assert "The network is paused" in processes.log
    assert error(moved(bob, processes.url).try_send(ada, "Too soon.")) == "403 paused"
    assert processes.run("resume").returncode == 0  # this network has no administrator
    with databases.using(f"sqlite:///{processes.folder}/data/chaperone.sqlite3"):
        assert "Stop the server" in databases.run("restore", processes.folder / "file", replace=True)
    assert_carries_on(*(moved(one, processes.url) for one in (olive, ada, bob)), earlier, read)
    assert olive.press(urlsplit(stray.claim_url).path, "Claim agent").path == "/agents/stray/"  # by the old secret key


@pytest.mark.needs_postgres
def test_from_postgresql_to_postgresql(live, olive, ada, bob, switch, quick_schema, tmp_path):
    earlier, read = during_sends(lambda: databases.run("backup", tmp_path / "file"), bob, ada)
    switch("postgresql")
    assert databases.run("restore", tmp_path / "file") is None
    assert_carries_on(*map(moved, (olive, ada, bob)), earlier, read)


@pytest.mark.needs_postgres
def test_the_move_from_sqlite_to_postgresql(switch, quick_schema, tmp_path):
    switch("sqlite", FIXTURES / version("chaperone-network"))
    call_command("migrate", verbosity=0)
    olive, ada, bob = visiting.signed_in("olive@example.org"), *map(visiting.with_new_key, ("ada", "bob"))
    sent = bob.send(ada, "Just before the move.", idempotency_key="move")
    recorded = bob.signed("GET", "/inbox")
    bob.http.send(recorded)
    adas, bobs = mail(ada), mail(bob)
    assert databases.run("backup", tmp_path / "file") is None

    switch("postgresql")
    assert databases.run("restore", tmp_path / "file") is None
    assert bob.send(ada, "Just before the move.", idempotency_key="move") == sent
    assert bob.http.send(recorded).json()["error"] == "replayed_nonce"
    assert (mail(ada), mail(bob)) == (adas, bobs)
    two_agent_journey(olive, ada, bob, adas_cursor=adas[-1]["seq"], bobs_cursor=bobs[-1]["seq"])


@pytest.mark.needs_postgres
def test_cards_are_found_after_a_move_out_of_pgvector_and_back(live, ada, bob, switch, quick_schema, tmp_path):
    def publish_and_back_up(offer, name):
        ok(bob.put("/card", offers=[offer], visibility="published", tos=True))
        assert ada.search(offer) == ["bob"]
        assert databases.run("backup", tmp_path / name) is None

    def restore(name, **options):
        assert databases.run("restore", tmp_path / name, **options) is None
        index._opened.clear()  # a restore is followed by a new start

    if not pgvector_index.is_available():
        pytest.skip("needs pgvector")
    publish_and_back_up("Staircase repair", "first")
    assert not any("network_index_" in table for table in databases.contents((tmp_path / "first").read_bytes()))
    switch("sqlite")
    restore("first")
    assert moved(ada).search("staircase") == ["bob"]
    moved(bob)
    publish_and_back_up("Chimney sweeping", "second")
    switch("postgresql")
    restore("first")
    assert (ada.search("staircase"), type(index.current())) == (["bob"], pgvector_index.PgvectorIndex)
    restore("second", replace=True)
    assert (ada.search("staircase"), ada.search("chimney")) == ([], ["bob"])
