"""On PostgreSQL, groups share the locks with other writers, and statements share round trips. Neither may show."""

from contextlib import closing, contextmanager, suppress
from functools import partial

import pytest
from django.db import IntegrityError, OperationalError, connection, connections

from network.actions.messaging import inbox
from network.db.prepared import queue, read_ahead, run
from network.db.transactions import write
from network.models import Agent, BudgetUse, Message, SpentNonce
from tests.db.groups import cost_of, exchange_of, in_one_group, outcome_of, sending
from tests.support.agents import error
from tests.support.waiting import together

pytestmark = pytest.mark.needs_postgres

ADD = "INSERT INTO network_budgetuse (key, used, resets_at) VALUES (%s, 1, 0)"
KEYS = "SELECT key FROM network_budgetuse WHERE used = %s ORDER BY key"


@contextmanager
def another_process(sql):
    """Holds the locks of a statement until the block ends."""
    with closing(connections.create_connection("default")) as other, other.cursor() as cursor:
        cursor.execute(f"BEGIN; {sql}")
        yield
        cursor.execute("COMMIT")


def test_a_send_that_meets_a_lock_is_left_out_and_then_sees_the_pause(ada, bob, stray):
    stopped, requests = exchange_of(late := sending(ada, bob, "Too late.")), [sending(stray, bob, "In time.")]
    with another_process("UPDATE network_agent SET mode = 'paused', paused_at = now() WHERE handle = 'ada'"):
        assert in_one_group([stopped, *map(exchange_of, requests)]) == ["left out", "200"]
        assert error(ada.http.send(late)) == "401 replayed_nonce"
    assert (outcome_of(stopped.respond_again()[0]), bob.summaries()) == ("403 paused", ["In time."])


@pytest.mark.parametrize("locked", ["requests:%%", "owner_messages:%%"])
def test_a_send_that_is_left_out_arrives_once_and_spends_each_budget_once(ada, bob, locked):
    ada.send(bob, "One.")
    before, exchange = dict(BudgetUse.objects.values_list("key", "used")), exchange_of(sending(ada, bob, "Two."))
    nonces, own = SpentNonce.objects.count(), Agent.objects.get(handle="ada").pk
    with another_process(f"SELECT FROM network_budgetuse WHERE key LIKE '{locked}' FOR UPDATE"):
        assert in_one_group([exchange]) == ["left out"]
    assert outcome_of(exchange.respond_again()[0]) == "200"
    spent = [BudgetUse.objects.get(key=key).used - before[key] for key in (f"requests:{own}", f"messages:{own}")]
    assert (spent, SpentNonce.objects.count() - nonces, bob.summaries()) == ([1, 1], 1, ["One.", "Two."])


def test_groups_that_lock_in_opposite_orders_lose_and_double_nothing(ada, bob, stray, new_agent):
    pairs = [(ada, bob), (stray, new_agent().join())]

    def as_a_process(name, order):
        with closing(connection):
            for turn in range(4):
                group = [exchange_of(sending(*pair, f"{name} {turn} {n}")) for n in range(2) for pair in order]
                for exchange, outcome in zip(group, in_one_group(group), strict=True):
                    assert outcome == "200" or outcome_of(exchange.respond_again()[0]) == "200"

    for sender, recipient in pairs:
        recipient.send(sender, "Write to me.")
    together(partial(as_a_process, "One", pairs), partial(as_a_process, "Other", pairs[::-1]))
    for _, recipient in pairs:
        assert [message["seq"] for message in recipient.inbox()] == list(range(1, 17))
        assert len(set(recipient.summaries())) == 16


def test_a_group_that_loses_its_connection_answers_nobody_and_the_next_one_works(ada, bob, monkeypatch):
    append = inbox.append

    def append_and_disconnect(message):
        append(message)
        if message.text == "Two.":
            run("SELECT pg_terminate_backend(pg_backend_pid())")

    monkeypatch.setattr(inbox, "append", append_and_disconnect)
    with pytest.raises(OperationalError):
        in_one_group([exchange_of(sending(ada, bob, text)) for text in ("One.", "Two.", "Three.")])
    assert in_one_group([exchange_of(sending(ada, bob, "Four."))]) == ["200"]
    assert list(Message.objects.values_list("text", flat=True)) == ["Four."]


def test_a_queued_write_fails_in_its_own_savepoint_and_is_seen_by_the_orm(transactional_db):
    with write():
        queue(ADD, ["a"])
        with pytest.raises(IntegrityError), write():  # noqa: PT012
            queue(ADD, ["b"])
            queue(ADD, ["a"])
        with suppress(KeyError), write():
            queue(ADD, ["c"])
            raise KeyError
        queue(ADD, ["it's 100% \\ d"])
        assert BudgetUse.objects.count() == 2
        queue(ADD, ["last"])
    assert run(KEYS, [1]) == [("a",), ("it's 100% \\ d",), ("last",)]


@pytest.mark.parametrize(
    "change", [partial(queue, ADD, ["a"]), lambda: BudgetUse.objects.create(key="a", used=1, resets_at=0)]
)
def test_rows_that_were_read_ahead_serve_only_until_they_may_have_changed(transactional_db, change):
    with write():
        read_ahead([(KEYS, (1,)), (KEYS, (2,))])
        assert cost_of(partial(run, KEYS, [2])).round_trips is None
        change()
        assert run(KEYS, [1]) == [("a",)]
