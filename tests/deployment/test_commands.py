"""The operator's commands, within this process."""

from contextlib import closing

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command

from chaperone.server import startup
from tests.support.agents import error


def test_pause_stops_the_network_until_resume(ada, bob, monkeypatch):
    monkeypatch.setattr(startup, "migrate", lambda: None)  # the tests' tables were made without migrations
    call_command("pause")
    assert error(ada.try_send(bob, "Hello.")) == "403 paused"
    call_command("resume")
    assert ada.send(bob, "Hello.")["status"] == "delivered"


@pytest.mark.needs_postgres
def test_without_redis_a_second_server_is_refused_on_postgresql(site, monkeypatch):
    monkeypatch.setattr(startup, "_held_locks", locks := [])
    monkeypatch.setattr(startup, "SECONDS_FOR_PREDECESSOR", 0.1)
    startup.require_only_server()
    with closing(locks[0]), pytest.raises(ImproperlyConfigured, match="Another server is using"):
        startup.require_only_server()
    locks[1].close()
