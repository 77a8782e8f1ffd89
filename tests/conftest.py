"""The shared fixtures. Tests talk to a real server with a real Celery worker, both on threads of the test process.

`olive` owns `ada`, `pat` owns `bob`, and nobody owns `stray`.
"""

import gc
import os
import shutil
import socket
import threading
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from celery.worker import state as worker_state
from django.conf import settings as django_settings
from django.core.cache import cache
from django.db import connection
from django.db.models.signals import post_migrate
from playwright.sync_api import expect, sync_playwright

from chaperone.cli import OBJECTS_PER_COLLECTION
from chaperone.server.startup import allow_many_connections
from network import tasks
from network.matching import model_files
from network.models import Card, ExternalPost
from network.queries import alerts, index
from tests.sources.providers import Provider
from tests.support import cast
from tests.support.agents import Agent
from tests.support.owners import Owner
from tests.support.processes import Processes
from tests.support.waiting import eventually

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
SLOW_FIXTURES = {"browser", "model_name", "_anvil"}  # Chromium, a download and Node.js


def pytest_configure():
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    if connection.vendor == "sqlite":  # this database need not outlive a power cut
        connection.settings_dict["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"


def pytest_xdist_auto_num_workers():
    return (os.cpu_count() or 1) + 1  # the extra process works while another waits for a timer


def pytest_itemcollected(item):
    if item.path.is_relative_to(Path(__file__).with_name("protocol")):
        item.add_marker("one_database")  # they touch no database
    if SLOW_FIXTURES.intersection(item.fixturenames) or item.get_closest_marker("needs_postgres"):
        item.add_marker("slow")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Start the longest files first. Each file runs in one process, so a long one at the end would leave cores idle."""
    seconds = Counter()
    for item in items:
        seconds[item.path] += 3 if item.get_closest_marker("slow") else 0.3 if "site" in item.fixturenames else 0.01
    items.sort(key=lambda item: (-seconds[item.path], item.path))


def pytest_runtest_setup(item):
    if item.get_closest_marker("needs_postgres") and connection.vendor != "postgresql":
        pytest.skip("needs PostgreSQL: set DATABASE_URL")


@pytest.fixture(scope="session")
def _server(django_db_setup, django_db_blocker):
    from chaperone.server.web import EmbeddedWorker, WebServer, load

    load()
    post_migrate.receivers.clear()  # or each test would end by remaking permissions that nothing uses
    if connection.vendor == "postgresql":  # on tables this small, TRUNCATE takes far longer
        connection.ops.sql_flush = lambda style, tables, **_: [f'DELETE FROM "{table}"' for table in tables]
    with django_db_blocker.unblock(), socket.create_server(("127.0.0.1", django_settings.TEST_PORT)) as listener:
        server, worker = WebServer(), EmbeddedWorker()
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        worker.start(with_beat=False)  # tests that are about the sweep start it themselves
        eventually(lambda: server.started)
        yield
        server.should_exit = True
        thread.join()
        worker.stop()
        if connection.vendor == "postgresql":  # the threads' kept connections would stop the database being dropped
            with connection.cursor() as cursor:
                cursor.execute(
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                    "WHERE datname = current_database() AND pid <> pg_backend_pid()"
                )


@pytest.fixture
def site(_server, transactional_db):
    """The server's address, with an empty database behind it."""
    yield django_settings.PUBLIC_URL
    if alerts.unannounced().exists():
        tasks.send_alerts.delay()
    ExternalPost.objects.update(match_due_at=None)
    unfinished = (Card.objects.exclude(match_due_at=None), alerts.unannounced())  # or the worker would race the flush
    eventually(lambda: not any(rows.exists() for rows in unfinished) and not worker_state.active_requests)
    index.forget()
    cache.clear()


@pytest.fixture
def new_agent(site):
    return lambda handle=None: Agent(site, handle)


@pytest.fixture
def unbatched(monkeypatch):
    """A brief send shares a commit, and holds up the other brief requests meanwhile. A long one does not."""
    monkeypatch.setattr("network.api.gateway.BRIEF_BYTES", -1)


@pytest.fixture
def visitor(site):
    return Owner(site)


@pytest.fixture
def olive(site):
    return cast.signed_in(site)


@pytest.fixture
def pat(site):
    return cast.signed_in(site)


@pytest.fixture
def admin(site):
    return cast.staff_member(site, "administrator")


@pytest.fixture
def moderator(site):
    return cast.staff_member(site, "moderator")


@pytest.fixture
def ada(new_agent, olive):
    return cast.owned_by(olive, new_agent("ada").join())


@pytest.fixture
def bob(new_agent, pat):
    return cast.owned_by(pat, new_agent("bob").join())


@pytest.fixture
def stray(new_agent):
    return new_agent("stray").join()


@pytest.fixture
def start():
    """Starts a loopback stand-in for a source of public posts."""
    started = []

    def start(kind=Provider):
        started.append(kind())
        return started[-1]

    yield start
    for provider in started:
        provider.shutdown()
        provider.server_close()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home folder, for the connector's profiles and the clients' settings."""
    (folder := tmp_path / "home").mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / ".config"))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "CHAPERONE_URL"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def connect():
    """Opens a plain connection to a server, and sends it some bytes. All are closed when the test ends."""
    allow_many_connections()
    with ExitStack() as opened:

        def connect(url, sent=b""):
            client = opened.enter_context(socket.create_connection(("127.0.0.1", urlsplit(url).port), timeout=20))
            with suppress(ConnectionError):
                client.sendall(sent)
            return client

        yield connect


@pytest.fixture
def processes(tmp_path):
    running = Processes(tmp_path)
    yield running
    running.end_all()


@pytest.fixture(scope="session")
def model_name():
    """The real embedding model, downloaded if this machine lacks it."""
    if model_files.find(model_files.NAME) is None:
        try:
            model_files.download(lambda percent: None)
        except Exception as error:
            pytest.skip(f"needs the model {model_files.NAME}, which could not be downloaded: {type(error).__name__}")
    return model_files.NAME


@pytest.fixture(scope="module")
def browser(request):
    # The first, which is Chromium with no window code at all, runs the tests in much less time.
    names = ["chromium-headless-shell"] * (not getattr(request.module, "NEEDS_WHOLE_BROWSER", False))
    found = [path for name in (*names, "chromium", "chromium-browser", "google-chrome") if (path := shutil.which(name))]
    if not (executable := os.environ.get("CHROMIUM") or next(iter(found), None)):
        pytest.skip("needs Chromium: put it on the PATH, or name it in CHROMIUM")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=QUIET)


@pytest.fixture
def teammate(site, olive, ada):
    """Makes someone a member of ada's team."""

    def join(role):
        person = cast.signed_in(site)
        assert person.press(olive.invite(ada, person, role), "Accept").path == "/agents/ada/"
        return person

    return join
