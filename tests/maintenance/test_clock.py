"""A clock that jumps erases nothing, and one that is put back stalls nothing."""

import sqlite3
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest
from django.apps import apps
from django.utils import timezone

from network import limits
from network.actions.discovery import external_posts, sources
from network.actions.maintenance import periodic
from network.actors import Shell
from network.models import Agent as AgentRow
from network.models import AuditEntry, BudgetUse, Decision, ExternalPost, LastJob, Source, SpentNonce, Token, User
from network.models.alerts import Channel
from network.models.operations import ClockJump
from network.queries import alerts, clock
from network.sources.base import Item
from tests.support.agents import Agent, error
from tests.support.oauth import OAuthClient
from tests.support.owners import held
from tests.support.samples import EMAIL
from tests.support.waiting import eventually

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
SHORT_LIVED = (ClockJump, SpentNonce, BudgetUse)


class WallClock:
    """Django's clock, for the server's threads too. Signatures keep the real one."""

    def __init__(self, monkeypatch):
        self._ahead, real = timedelta(), timezone.now
        monkeypatch.setattr(timezone, "now", lambda: real() + self._ahead)
        periodic.note_finished("sweep")

    def jump(self, step):
        self._ahead += step

    def run_for(self, span):
        """As if a worker had finished a job every few seconds meanwhile."""
        periodic.note_finished("sweep")
        self.jump(span)
        LastJob.objects.update(finished_at=timezone.now() - MINUTE)
        run_periodic_jobs()


def run_periodic_jobs():
    """Both before a worker has noticed a jump, and after."""
    for _ in range(2):
        periodic.sweep()
        periodic.prune()
        periodic.note_finished("prune")


@pytest.fixture
def wall(site, monkeypatch):
    return WallClock(monkeypatch)


@pytest.fixture
def sent(ada, bob):
    return ada.send(bob, f"Write to {EMAIL}")


def status():
    return Decision.objects.get().status


def test_a_jump_forward_erases_nothing(site, wall, olive, pat, ada, bob, stray, sent):
    source = sources.add(Shell(), "rss", "https://jobs.example.org/feed.xml")
    external_posts.take_in(
        source,
        Item(
            "1", "https://jobs.example.org/1", "", "We are looking for a freelancer to do logo design.", timezone.now()
        ),
    )
    OAuthClient(site).sign_in(olive.confirm_password(), "ada")
    olive.invite(ada, pat, "viewer")
    ada.post("/report/bob", reason="Spam")

    def stored():
        counts = {model.__name__: model.objects.count() for model in apps.get_models() if model not in SHORT_LIVED}
        kept = {
            "texts": [ExternalPost.objects.get().excerpt, AgentRow.objects.get(handle="bob").reports.get().reason],
            "hold": status(),
        }
        return counts | kept | {"agents": AgentRow.objects.existing().count()}

    run_periodic_jobs()
    before = stored()
    for _ in range(2):
        wall.jump(500 * DAY)
        run_periodic_jobs()
        wall.run_for(10 * MINUTE)
        assert stored() == before
    wall.jump(-1000 * DAY)
    run_periodic_jobs()
    assert (stored(), clock.time_in_doubt()) == (before, timedelta())


def test_nor_does_deciding_on_a_held_message_after_one(wall, olive, bob, sent):
    wall.jump(10 * DAY)
    olive.press(held(sent), "Send")
    assert len(bob.inbox()) == 1


def test_after_a_long_downtime_expiry_goes_on_and_then_catches_up(wall, sent):
    wall.run_for(5 * DAY)
    wall.jump(500 * DAY)
    wall.run_for(1.9 * DAY)
    assert (status(), SpentNonce.objects.exists()) == ("open", False)
    wall.run_for(0.2 * DAY)
    assert (status(), AuditEntry.objects.exists()) == ("expired", True)
    wall.run_for(5 * DAY)
    assert not AuditEntry.objects.exists()


def test_a_hold_keeps_its_week_through_a_clock_that_was_wrongly_put_back(wall, sent):
    for step in (-100 * DAY, 100 * DAY):
        wall.jump(step)
        run_periodic_jobs()
    wall.run_for(6.9 * DAY)
    assert status() == "open"
    wall.run_for(0.2 * DAY)
    assert status() == "expired"


def test_a_pause_under_a_fast_clock_takes_no_time_from_a_hold(wall, olive, ada, sent):
    wall.jump(10 * DAY)
    olive.set_mode(ada, "Paused")
    wall.jump(-10 * DAY)
    olive.set_mode(ada, "Autopilot")
    wall.run_for(6.9 * DAY)
    assert status() == "open"


def test_no_lease_retry_or_expiry_outlasts_its_length_after_a_correction(site, wall, olive, ada, bob):
    wall.jump(10 * DAY)
    periodic.note_finished("sweep")
    ada.send(bob, f"Write to {EMAIL}")
    OAuthClient(site).sign_in(olive.confirm_password(), "ada")
    eventually(lambda: not alerts.unannounced().exists())
    fast = timezone.now()
    Channel.objects.create(user=User.objects.first(), kind="email", leased_until=fast, quiet_until=fast)
    Source.objects.create(kind="hn", is_on=False, due_at=fast, busy_until=fast, barred_until=fast)
    wall.jump(-10 * DAY)
    periodic.note_finished("sweep")
    now, channel, source = timezone.now(), Channel.objects.get(), Source.objects.get()
    assert max(channel.quiet_until, source.due_at, source.busy_until, source.barred_until) <= now
    assert channel.leased_until <= now + 3 * MINUTE
    assert Token.objects.get(kind="access").expires_at <= now + HOUR
    assert Decision.objects.get().expires_at <= now + 7 * DAY


def test_a_budget_spent_under_a_fast_clock_is_free_again(stray):
    key = BudgetUse.key_for(limits.REQUESTS, AgentRow.objects.get())
    for seconds_left, outcome in ((60, "429 rate_limited"), (3660, "200")):
        spent = {"used": 10_000, "resets_at": int(time.time()) + seconds_left}
        BudgetUse.objects.update_or_create(key=key, defaults=spent)
        assert error(stray.get("/me")) == outcome


def test_so_are_attempts_to_sign_in(wall, visitor):
    def attempt():
        return visitor.press("/accounts/login/", "Sign in", login=visitor.email, password=visitor.password).text

    first = attempt()
    wall.jump(HOUR)
    periodic.note_finished("sweep")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("django.core.cache.backends.db.DatabaseCache.get_backend_timeout", lambda *_: time.time() + 3900)
        eventually(lambda: attempt() != first)
    wall.jump(-HOUR)
    periodic.note_finished("sweep")
    assert attempt() == first


@pytest.mark.slow
@pytest.mark.one_database
def test_a_real_server_sweeps_on_after_its_fast_clock_is_corrected(processes):
    if not (library := next(Path("/usr/lib").glob("**/faketime/libfaketimeMT.so.1"), None)):
        pytest.skip("needs libfaketime")
    (offset := processes.folder / "offset").write_text("+1h")
    faked = {"FAKETIME_TIMESTAMP_FILE": str(offset), "FAKETIME_CACHE_DURATION": "1"}
    processes.serve(LD_PRELOAD=str(library), **faked)

    path = processes.folder / "data/chaperone.sqlite3"
    with closing(sqlite3.connect(path, timeout=20, isolation_level=None)) as database:
        is_ahead = "SELECT 1 FROM network_lastjob WHERE finished_at > DATETIME('now', '+30 minutes')"
        eventually(lambda: database.execute(is_ahead).fetchall())
        offset.write_text("+0")
        eventually(lambda: Agent(processes.url).try_register().is_success)  # its signature is stale until then
        database.execute("UPDATE network_agent SET review_at = DATETIME('now')")  # only a sweep takes this up
        eventually(lambda: database.execute("SELECT 1 FROM network_agent WHERE review_at IS NULL").fetchall())
        assert "The clock has been put back" in eventually(
            lambda: not database.execute(is_ahead).fetchall() and processes.log
        )
