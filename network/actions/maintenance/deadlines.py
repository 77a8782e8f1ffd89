"""Correcting stored deadlines that lie impossibly far ahead, because they were set under a fast clock.

A new lease, retry or expiry belongs in `_longest_waits`. Budgets correct themselves as they are spent.
"""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import Q, QuerySet
from django.utils import timezone
from oauth2_provider.models import Grant as AuthorizationCode

from network.actions.agents import pairing, teams
from network.actions.alerts import deliveries, queueing
from network.actions.auth import keys, oauth_clients, tokens
from network.actions.discovery import sources
from network.actions.federation import outcomes, worker
from network.actions.hosted import runs
from network.actions.messaging import hold_expiry, llm_calls
from network.actions.moderation import signup_invitations, staff
from network.db.transactions import write
from network.models import (
    Agent,
    Decision,
    ExtractorStatus,
    HostedRun,
    Invitation,
    Message,
    ModerationEvent,
    PairingCode,
    Payment,
    Peer,
    RecoveryCode,
    SetupLink,
    Sighting,
    SignupInvitation,
    SignupLink,
    Source,
    Token,
    User,
    Wallet,
)
from network.models.alerts import DEVICE_SESSION_LIFETIME, Channel, Digest
from network.policy import standing
from network.policy.owner_rules import MAX_HOURS, MAX_MINUTES
from network.queries import peers

SLACK = timedelta(seconds=5)  # for what is being set at this moment, perhaps by another machine's clock
NOW = timedelta()


def shorten_impossible_waits() -> None:
    """Bring each such deadline forward. This is safe at any time: under a right clock it finds nothing."""
    for rows, field, longest in _longest_waits():
        latest = timezone.now() + longest
        _update_each(rows.filter(**{f"{field}__gt": latest + SLACK}), **{field: latest})
    _shorten_attempt_windows()


def recheck_after_correction() -> None:
    """Make everything due whose right time cannot be told from its row. This is too costly to do routinely."""
    now = timezone.now()
    for field in ("due_at", "busy_until", "barred_until"):  # a provider that still wants quiet will ask again
        _update_each(Source.objects.filter(**{f"{field}__gt": now}), **{field: now})
    _update_each(Channel.objects.filter(quiet_until__gt=now), quiet_until=now)
    _update_each(Payment.objects.filter(due_at__gt=now), due_at=now)
    # A sanction may have run out under the fast clock, and must then be put back.
    events = ModerationEvent.objects.filter(Q(until__gt=now) | Q(at__gt=now - standing.STRIKE_LIFETIME))
    _update_each(Agent.objects.filter(Q(review_at__gt=now) | Q(pk__in=events.values("agent"))), review_at=now)
    _update_each(User.objects.filter(pk__in=events.values("owner")), review_at=now)


def _longest_waits() -> Iterator[tuple[QuerySet[Any], str, timedelta]]:
    """Yield rows, a field of theirs, and the furthest ahead that the field is ever set."""
    yield Channel.objects.all(), "leased_until", deliveries.LEASE
    yield Channel.objects.filter(error=""), "quiet_until", deliveries.BURST_WINDOW
    yield Channel.objects.all(), "quiet_until", max(deliveries.RETRY_AFTER)
    yield Digest.objects.all(), "due_at", queueing.DIGEST_PERIOD
    yield Digest.objects.all(), "since", NOW

    screening = Message.objects.filter(state=Message.State.SCREENING)
    yield screening, "claimed_until", llm_calls.lease()
    yield screening, "queued_at", NOW
    yield ExtractorStatus.objects.all(), "resting_until", llm_calls.RETRY_AFTER
    yield ExtractorStatus.objects.all(), "told_at", NOW

    yield HostedRun.objects.all(), "leased_until", runs.lease_length()
    yield HostedRun.objects.all(), "due_at", timedelta(minutes=MAX_MINUTES)
    yield Message.objects.all(), "tell_owner_at", timedelta(hours=MAX_HOURS)

    yield Peer.objects.all(), "leased_until", worker.LEASE
    yield Peer.objects.all(), "pull_at", worker.PULL_INTERVAL
    yield Peer.objects.all(), "retry_at", outcomes.LONGEST_BACKOFF
    yield peers.waiting(), "retry_at", outcomes.LONGEST_BACKOFF

    yield Source.objects.all(), "busy_until", sources.LEASE
    yield Source.objects.all(), "barred_until", sources.LONGEST_RETRY_AFTER
    yield Source.objects.all(), "due_at", sources.LONGEST_BACKOFF
    yield Sighting.objects.all(), "checked_at", NOW
    yield Wallet.objects.all(), "asked_at", NOW

    yield Decision.objects.filter(status=Decision.Status.OPEN), "expires_at", hold_expiry.HOLD_LIFETIME
    yield Agent.objects.all(), "paused_at", NOW

    yield Token.objects.filter(kind=Token.Kind.ACCESS), "expires_at", tokens.ACCESS_LIFETIME
    yield Token.objects.filter(kind=Token.Kind.REFRESH), "expires_at", tokens.REFRESH_LIFETIME
    yield Token.objects.all(), "replaced_at", NOW
    yield AuthorizationCode.objects.all(), "expires", oauth_clients.CODE_LIFETIME
    yield RecoveryCode.objects.all(), "expires_at", keys.CODE_LIFETIME
    yield Invitation.objects.all(), "expires_at", teams.INVITATION_LIFETIME
    yield SignupInvitation.objects.all(), "expires_at", signup_invitations.LIFETIME
    yield SignupLink.objects.all(), "expires_at", signup_invitations.LONGEST_LINK + timedelta(days=1)
    yield PairingCode.objects.all(), "expires_at", pairing.CODE_LIFETIME
    yield SetupLink.objects.all(), "expires_at", staff.SETUP_LINK_LIFETIME
    with_device = Q(pk__in=Channel.objects.values("session_key"))
    yield Session.objects.exclude(with_device), "expire_date", timedelta(seconds=settings.SESSION_COOKIE_AGE)
    yield Session.objects.filter(with_device), "expire_date", DEVICE_SESSION_LIFETIME


def _update_each(rows: QuerySet[Any], **changes: object) -> None:
    """Update one row per transaction, which keeps no writer waiting and cannot deadlock with one that locks many."""
    for row_id in list(rows.values_list("pk", flat=True)):
        with write():
            rows.filter(pk=row_id).update(**changes)


def _shorten_attempt_windows() -> None:
    """Delete allauth's counts of attempts, which are rows of Django's cache, if they expire impossibly late."""
    with write(), connection.cursor() as cursor:
        for action, rate in settings.ACCOUNT_RATE_LIMITS.items():
            window = timedelta(seconds=int(rate.split("/")[1].removesuffix("s")))
            latest = connection.ops.adapt_datetimefield_value(timezone.now() + window + SLACK)
            keys = f"%:rl:allauth.account:{action}:%"
            cursor.execute("DELETE FROM network_cache WHERE cache_key LIKE %s AND expires > %s", [keys, latest])
