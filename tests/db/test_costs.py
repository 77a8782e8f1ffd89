"""A send and a read keep to their numbers of statements, round trips and commits."""

import secrets
import sys
from datetime import timedelta
from functools import partial

import pytest
from django.db import connection
from django.db.models import F

from network.models import Agent
from tests.db.groups import Cost, cost_of, exchange_of, in_one_group, sending

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="psycopg can trace a connection only on Linux")

# What each request adds to its group, and what the group itself costs. SQLite has no round trips.
SEND, READ = {"statements": 17, "round_trips": 6}, {"statements": 4, "round_trips": 4}
SQLITE_GROUP, POSTGRESQL_GROUP = Cost(2, None, 1), Cost(3, 7, 2)


def expected(count, statements, round_trips):
    group = SQLITE_GROUP if connection.vendor == "sqlite" else POSTGRESQL_GROUP
    trips = group.round_trips and group.round_trips + count * round_trips
    return Cost(group.statements + count * statements, trips, group.commits)


def cost_of_group(request, count):
    def run():
        assert in_one_group([exchange_of(request()) for _ in range(count)]) == ["200"] * count

    run()  # which prepares the statements
    return cost_of(run)


def test_what_a_group_of_sends_or_reads_costs(olive, ada, bob):
    olive.set_rules(ada, never_say="Gdynia", currency="EUR", max_total="1000")
    thread = ada.send(bob, "Hello.")["thread_id"]
    bob.send(ada, "Hello to you.", thread_id=thread)
    Agent.objects.update(claimed_at=F("claimed_at") - timedelta(hours=1))

    def send():
        return sending(ada, bob, "Is 900 euros in the budget?", thread_id=thread, idempotency_key=secrets.token_hex(8))

    for count in (1, 5):
        assert cost_of_group(send, count) == expected(count, **SEND)
        assert cost_of_group(partial(bob.signed, "GET", "/inbox"), count) == expected(count, **READ)
