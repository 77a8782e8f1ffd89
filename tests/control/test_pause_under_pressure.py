"""Pause all acts at one instant, and no export or slow page stands in the way of a Pause."""

import io
import json
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from chaperone.server.page_threads import EXPORT_THREADS, PAGE_THREADS
from dashboard import downloads
from dashboard.views import records
from network import events
from network.actions.agents import modes
from network.actors import OwnerActor
from network.models import Agent, AuditEntry, Membership, User
from network.queries import export
from tests.support import cast
from tests.support.waiting import eventually

DATA = "/account/data/"


def progress(owner):
    return owner.visit(DATA).main.find(id="live-part").get_text()


@pytest.fixture
def endless_export(olive, ada, monkeypatch):
    """Starts an export that goes on until it is stopped, and returns its response."""

    def endless(agent):
        while True:
            yield dict.fromkeys(export._lookups("projects"), "x")

    monkeypatch.setitem(export.export_tables.TABLES, "projects", endless)
    monkeypatch.setattr(downloads, "REPORT_SECONDS", 0.05)
    form = olive.confirm_password().prepare(DATA, "JSON")
    with ExitStack() as stack:
        yield lambda: stack.enter_context(olive.http.stream("POST", form.url, data=form.data))
    eventually(lambda: "so far" not in progress(olive))


def test_pause_all_stops_every_agent_or_none(olive, ada, new_agent, monkeypatch):
    cast.owned_by(olive, new_agent().join())
    monkeypatch.setattr(events, "record_for_each", lambda *_, **__: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        modes.pause_all(OwnerActor(User.objects.get()))
    assert not Agent.objects.filter(mode="paused").exists()


def test_pause_all_takes_as_few_statements_for_many_agents_as_for_one(olive, ada, bob, new_agent):
    def statements():
        with CaptureQueriesContext(connection) as queries:
            modes.pause_all(OwnerActor(User.objects.get(email=olive.email)))
        return len(queries)

    for_one, others = statements(), [cast.owned_by(olive, new_agent().join()) for _ in range(8)]
    assert statements() == for_one
    assert [agent.policy()["level"] for agent in (ada, *others, bob)] == ["paused"] * 9 + ["autopilot"]
    assert AuditEntry.objects.filter(action="mode.changed", by="owner").count() == 9


def test_pause_answers_while_every_page_thread_is_taken(olive, ada, monkeypatch):
    taken, over = threading.Semaphore(0), threading.Event()
    forms = [olive.prepare("/agents/ada/", "Paused"), olive.prepare("/agents/", "Pause all")]
    monkeypatch.setattr(records, "search_of", lambda request: (taken.release(), over.wait(30), "")[-1])
    with ThreadPoolExecutor(PAGE_THREADS) as pool:
        for _ in range(PAGE_THREADS):
            pool.submit(olive.visit, "/known/")
            assert taken.acquire(timeout=20)
        answers = [olive.http.post(form.url, data=form.data, follow_redirects=False, timeout=10) for form in forms]
        over.set()
    assert [answer.status_code for answer in answers] == [302, 302]


def test_exports_take_no_page_thread_show_progress_and_stop_when_the_browser_goes(olive, pat, bob, endless_export):
    responses = [endless_export() for _ in range(EXPORT_THREADS)]
    assert "is now set to Paused" in pat.set_mode(bob, "Paused").text
    eventually(lambda: "Exporting JSON" in progress(olive))
    for response in responses:
        response.close()
    eventually(lambda: "was stopped before its end" in progress(olive))
    assert endless_export().status_code == 200  # so a thread has come free


def test_an_export_breaks_off_when_the_agent_changes_hands(endless_export):
    response = endless_export()
    Membership.objects.all().delete()
    with pytest.raises(httpx.RemoteProtocolError):
        response.read()


@pytest.mark.parametrize("label", ["JSON", "CSV, zipped"])
def test_an_export_of_several_batches_has_each_row_once(olive, ada, bob, monkeypatch, label):
    monkeypatch.setattr(export, "BATCH_ROWS", 2)
    sent = [ada.send(bob, f"Number {number}")["message_id"] for number in range(5)]
    content = olive.confirm_password().press(DATA, label).response.content
    if label == "JSON":
        assert [row["id"] for row in json.loads(content)["messages"]] == sent
    else:
        lines = zipfile.ZipFile(io.BytesIO(content)).read("messages.csv").decode().splitlines()
        assert [line.split(",")[1].strip('"') for line in lines[1:]] == sent
    eventually(lambda: "has been sent to your browser" in progress(olive))
