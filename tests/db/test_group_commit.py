"""Brief requests share a commit. None may gain or lose by another's fate."""

from contextlib import suppress
from functools import partial

import pytest
from django.db import OperationalError, connection, transaction

from network import limits
from network.actions.messaging import send_limits
from network.db.group_commit.sqlite import in_one_commit
from network.db.transactions import write
from network.models import Agent, BudgetUse, Message
from tests.db.groups import exchange_of, in_one_group, sending
from tests.support.agents import error
from tests.support.waiting import together

needs_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="needs SQLite")


@needs_sqlite
@pytest.mark.one_database
def test_a_write_that_fails_takes_only_its_own_rows_and_notifications(transactional_db):
    nudged = []

    def job(key, fails):
        with suppress(KeyError), write():
            BudgetUse.objects.create(key=key, used=1, resets_at=0)
            transaction.on_commit(partial(nudged.append, key))
            with write():
                if fails:
                    raise KeyError
        assert nudged == []

    in_one_commit([partial(job, "a", False), partial(job, "b", True), partial(job, "c", False)])
    assert sorted(BudgetUse.objects.values_list("key", flat=True)) == nudged == ["a", "c"]


@needs_sqlite
@pytest.mark.one_database
def test_if_sqlite_gives_up_the_transaction_no_job_counts_as_done(transactional_db):
    jobs = [partial(BudgetUse.objects.create, key="a", used=1, resets_at=0), lambda: connection.connection.rollback()]
    with pytest.raises(OperationalError):
        in_one_commit(jobs)
    assert not BudgetUse.objects.exists()


def test_a_refused_send_keeps_its_nonce_spent_and_its_neighbours_arrive(ada, bob, stray, monkeypatch):
    spend = send_limits.spend

    def fail_for_stray(sender, *more, on):
        assert sender.is_claimed
        return spend(sender, *more, on=on)

    monkeypatch.setattr(send_limits, "spend", fail_for_stray)
    doomed = stray.signed("POST", "/contacts/bob/message", b'{"text": "No."}')
    answers = together(partial(stray.http.send, doomed), *[partial(ada.try_send, bob, f"Note {n}") for n in range(6)])
    assert list(map(error, answers)) == ["500 server_error", *["200"] * 6]
    assert (error(stray.http.send(doomed)), len(bob.inbox())) == ("401 replayed_nonce", 6)


def test_a_group_passes_a_nonce_once_and_counts_its_requests_in_order(ada, bob):
    first, *others = (sending(ada, bob, f"Note {n}") for n in range(3))
    key = BudgetUse.key_for(limits.REQUESTS, Agent.objects.get(handle="ada"))
    ada.get("/me")
    BudgetUse.objects.filter(key=key).update(used=limits.REQUESTS.limit - 2)
    outcomes = in_one_group([exchange_of(request) for request in (first, first, *others)])
    assert outcomes == ["200", "401 replayed_nonce", "200", "429 rate_limited"]
    assert in_one_group([exchange_of(others[1])]) == ["401 replayed_nonce"]
    assert (Message.objects.count(), BudgetUse.objects.get(key=key).used) == (2, limits.REQUESTS.limit + 1)
