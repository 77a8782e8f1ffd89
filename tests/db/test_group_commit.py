"""On SQLite, brief requests share a commit. None may gain or lose by another's fate."""

from contextlib import suppress
from functools import partial

import pytest
from django.db import OperationalError, connection, transaction

from network.actions.messaging import send_limits
from network.db.group_commit.sqlite import in_one_commit
from network.db.transactions import write
from network.models import BudgetUse
from tests.support.agents import error
from tests.support.waiting import together

pytestmark = [pytest.mark.one_database, pytest.mark.skipif(connection.vendor != "sqlite", reason="needs SQLite")]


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
