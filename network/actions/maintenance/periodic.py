"""Periodic jobs: work that is due by the clock, or that the broker dropped. All of it is found from rows."""

import math
import threading
import time
from datetime import timedelta
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import QuerySet

from network.actions.alerts import channels
from network.actions.auth import oauth_clients
from network.actions.discovery import external_posts, indexing, matching, refreshing
from network.actions.federation import worker
from network.actions.files import erasing
from network.actions.hosted import scheduling
from network.actions.maintenance import clock, deadlines, isolation
from network.actions.messaging import hidden_mail, holds, unread_mail
from network.actions.moderation import crowds, network_rules, reports
from network.actions.projects import memberships
from network.actions.wallet import relay
from network.db.transactions import write
from network.models import (
    Action,
    AuditEntry,
    BudgetUse,
    Card,
    ExternalPost,
    Invitation,
    PairingCode,
    SignupInvitation,
    SignupLink,
    SpentNonce,
)
from network.models.operations import JobFailure
from network.queries import decisions
from network.queries.clock import trusted_now

# A signature is good for ten minutes at most, so an older nonce can no longer be replayed.
NONCE_LIFETIME = timedelta(minutes=15)
ENDED_FAILURE_LIFETIME = timedelta(days=7)
ROWS_PER_DELETE = 2000
SECONDS_PER_SWEEP = 10

_matching = threading.Lock()  # two sweeps would work through the same backlog side by side


def sweep() -> None:
    """Do the reviews, expiries and matching that are due. Runs every 15 seconds."""
    isolation.run_steps(
        {
            "Calling linked servers": worker.tend,
            "Looking for crowds": crowds.look_at_new_texts,  # before the reviews, whose signals its cases take in
            "Reviewing agents' standing": reports.review_those_due,
            "Taking deleted agents out of projects": memberships.remove_deleted_agents,
            "Expiring held messages": _expire_holds,
            "Hiding or restoring suspended agents' mail": hidden_mail.review_those_due,
            "Telling owners of unread mail": unread_mail.tell_those_due,
            "Deleting erased files": erasing.sweep,
        }
    )
    if _matching.acquire(blocking=False):
        try:
            deadline = time.monotonic() + SECONDS_PER_SWEEP
            isolation.run_steps(
                {
                    "Updating the search index": indexing.tend,
                    "Matching": partial(match_what_is_due, deadline),
                    "Reading texts with a new model": partial(refreshing.refresh, deadline),
                }
            )
        finally:
            _matching.release()


def prune() -> None:
    """Delete what has expired by `trusted_now`. Runs every ten minutes."""
    isolation.run_steps(
        {
            "Shortening waits set by a fast clock": deadlines.shorten_impossible_waits,
            "Deleting old OAuth tokens and clients": oauth_clients.prune,
            "Applying the rules to agents": network_rules.copy_to_agents,
            "Erasing old evidence": reports.erase_old_evidence,
            "Erasing expired messages": holds.erase_long_expired,
            "Forgetting old patterns": crowds.forget_old,
            "Planning the hosted agent's introductions": scheduling.plan_introductions,
            "Deleting expired pairing codes": partial(_delete_older, PairingCode.objects.all(), "expires_at"),
            "Deleting expired sign-up links": partial(_delete_older, SignupLink.objects.all(), "expires_at"),
            "Expiring public posts": external_posts.expire,
            "Trimming matches": matching.trim,
            "Deleting old relayed payments": relay.forget_old,
            "Deleting spent nonces": partial(_delete_older, SpentNonce.objects.all(), "spent_at", NONCE_LIFETIME),
            "Deleting old audit entries": _delete_old_audit_entries,
            "Deleting ended budget windows": _delete_ended_budget_windows,
            "Deleting expired sign-up invitations": partial(
                _delete_older, SignupInvitation.objects.all(), "expires_at"
            ),
            "Deleting expired invitations": partial(_delete_older, Invitation.objects.all(), "expires_at"),
            "Deleting signed-out devices": channels.prune_devices,
            "Deleting expired sessions": partial(_delete_older, Session.objects.all(), "expire_date"),
            "Deleting old counts of attempts": _delete_expired_cache_rows,
            "Deleting ended failures": partial(
                _delete_older, JobFailure.objects.all(), "ended_at", ENDED_FAILURE_LIFETIME
            ),
        }
    )


def note_finished(job: str) -> None:
    """Record that a task has finished. If the clock has been put back, reschedule what it had put off."""
    if clock.note_finished(job):
        isolation.run_steps(
            {
                "Shortening waits set by a fast clock": deadlines.shorten_impossible_waits,
                "Rescheduling after the clock was put back": deadlines.recheck_after_correction,
            }
        )


def match_what_is_due(deadline: float = math.inf) -> None:
    """Match cards and posts until only failing ones are left, or until the `time.monotonic` deadline."""
    cards, posts = (
        rows.objects.exclude(match_due_at=None).order_by("match_due_at").only("pk") for rows in (Card, ExternalPost)
    )
    matched, for_each = 1, partial(isolation.for_each, deadline=deadline)
    while matched:
        matched = for_each(matching.CARD_JOB, cards, lambda row: matching.match_card(row.pk))
        matched += for_each(matching.POST_JOB, posts, lambda row: matching.match_post(row.pk))


def _expire_holds() -> None:
    overdue = decisions.overdue().select_related("agent", "message__sender", "message__recipient")
    isolation.for_each("Expiring a held message", overdue, holds.expire)


def _delete_old_audit_entries() -> None:
    age = timedelta(settings.AUDIT_DAYS)
    old = AuditEntry.objects.filter(action__in=Action.values, at__lt=trusted_now() - age)
    for action in set(old.values_list("action", flat=True).distinct()):  # one by one, as their index has them
        _delete_older(AuditEntry.objects.filter(action=action), "at", age)


def _delete_ended_budget_windows() -> None:
    with write():
        BudgetUse.objects.filter(resets_at__lt=trusted_now().timestamp()).delete()


def _delete_expired_cache_rows() -> None:
    """Delete expired rows of Django's cache, which would otherwise keep them with the addresses in their keys."""
    with write(), connection.cursor() as cursor:
        now = connection.ops.adapt_datetimefield_value(trusted_now())
        cursor.execute("DELETE FROM network_cache WHERE expires < %s", [now])


def _delete_older(rows: QuerySet[Any], field: str, age: timedelta = timedelta()) -> None:
    """Delete rows whose `field` is more than `age` ago, a few at a time, since on SQLite other writers wait."""
    old = rows.filter(**{f"{field}__lt": trusted_now() - age})
    while batch := list(old.order_by(field).values_list(field, flat=True)[:ROWS_PER_DELETE]):
        with write():
            deleted, _ = old.filter(**{f"{field}__lte": batch[-1]}).delete()
        if not deleted:
            return  # another worker was first
