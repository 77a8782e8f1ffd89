"""Work that is due by the clock, and work that a broker dropped. All of it is found from rows."""

import math
import threading
import time
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from django.db.models import QuerySet
from django.utils import timezone

from network.actions import holds, leaving, matching, oauth_clients, posts, reports, rules
from network.actions.projects import parting
from network.actions.wallet import relaying
from network.models import Action, Admission, AuditEntry, BudgetUse, Card, Invitation, LastJob, Post, SpentNonce
from network.queries import decisions
from network.transactions import write

# A signature is good for ten minutes at most, so an older nonce can no longer be replayed.
NONCE_LIFETIME = timedelta(minutes=15)
JOB_PRECISION = timedelta(seconds=10)
BATCH = 200
ROWS_PER_DELETE = 2000
SECONDS_PER_SWEEP = 10

_matching = threading.Lock()  # two sweeps would work through the same backlog side by side


def sweep() -> None:
    reports.review_those_due()
    parting.vacate_seats_of_the_deleted()
    for hold in decisions.overdue().select_related("agent", "message__sender", "message__recipient")[:BATCH]:
        holds.expire(hold)
    deadline = time.monotonic() + SECONDS_PER_SWEEP
    if _matching.acquire(blocking=False):
        try:
            match_what_is_due(deadline)
        finally:
            _matching.release()


def match_what_is_due(deadline: float = math.inf) -> None:
    for holders, match in ((Card, matching.match_card), (Post, matching.match_post)):
        due = holders.objects.exclude(match_due_at=None).order_by("match_due_at").values_list("pk", flat=True)
        while time.monotonic() < deadline and (holder := due.first()):
            match(holder)


def note_finished(job: str) -> None:
    """For the health page. Most jobs find it recent enough already."""
    now = timezone.now()
    if not LastJob.objects.filter(finished_at__gt=now - JOB_PRECISION).exists():
        with write():
            LastJob.objects.update_or_create(pk=1, defaults={"name": job, "finished_at": now})


def prune() -> None:
    oauth_clients.prune()
    rules.stamp_agents()
    reports.erase_old_evidence()
    leaving.expire_abandoned()
    posts.expire()
    matching.trim()
    relaying.forget_old()
    _delete_before(SpentNonce.objects.all(), "spent_at", timezone.now() - NONCE_LIFETIME)
    for action in Action:  # one by one, as their index has them
        _delete_before(AuditEntry.objects.filter(action=action), "at", timezone.now() - timedelta(settings.AUDIT_DAYS))
    with write():
        BudgetUse.objects.filter(resets_at__lt=time.time()).delete()
    with write():
        for offers in (Admission, Invitation):
            offers.objects.filter(expires_at__lt=timezone.now()).delete()
    with write():
        SessionStore.clear_expired()
    with write(), connection.cursor() as cursor:  # Django's cache would keep them, and their keys hold addresses
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        cursor.execute("DELETE FROM network_cache WHERE expires < %s", [now])


def _delete_before(rows: QuerySet[Any], field: str, cutoff: datetime) -> None:
    """A few at a time, oldest first, since on SQLite every other writer waits meanwhile."""
    times = rows.filter(**{f"{field}__lt": cutoff}).order_by(field).values_list(field, flat=True)
    while batch := list(times[:ROWS_PER_DELETE]):
        with write():
            rows.filter(**{f"{field}__lte": batch[-1]}).delete()
