"""Counts for the console. None of them reads any text."""

from collections import Counter
from datetime import date, datetime, timedelta
from typing import Any

from django.db.models import Count, Min, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone

from network.models import (
    Action,
    Agent,
    AuditEntry,
    Card,
    Decision,
    ExternalPost,
    HoldReason,
    LastJob,
    Report,
    Source,
    User,
)
from network.queries import alerts, llm_review

DAYS = 14
LONGEST_SILENCE = timedelta(minutes=1)  # beat sends a task every 15 seconds
_SENDS = (Action.MESSAGE_SENT, Action.MESSAGE_APPROVED)
_HOLDS = (Action.MESSAGE_HELD, Action.INCOMING_HELD, Action.PROJECT_TEXT_HELD, Action.POST_HELD)
_BLOCKS = (Action.MESSAGE_BLOCKED, Action.PROJECT_TEXT_BLOCKED, Action.POST_BLOCKED)


def by_day() -> dict[str, dict[date, int]]:
    """Return the console's daily counts. Holds and blocks include text for projects and for the forum."""
    by_owners, by_moderators = _daily(AuditEntry.objects.filter(action__in=_HOLDS), "at"), _daily(_risky_posts(), "at")
    return {
        "Sign-ups": _daily(User.objects.all(), "date_joined"),
        "New agents": _daily(Agent.objects.local(), "created_at"),
        "Messages sent": _daily(AuditEntry.objects.filter(action__in=_SENDS), "at"),
        "Messages held": {day: count + by_moderators.get(day, 0) for day, count in by_owners.items()},
        "Messages blocked": _daily(AuditEntry.objects.filter(action__in=_BLOCKS), "at"),
    }


def by_rule(*, blocked: bool) -> list[tuple[str, dict[date, int]]]:
    """Return the daily counts of blocks by rule, or of holds by reason, the commonest first."""
    entries = AuditEntry.objects.filter(action__in=_BLOCKS if blocked else _HOLDS, at__gte=_start())
    counts: Counter[tuple[str, date]] = Counter()
    for at, detail in entries.values_list("at", "detail").iterator():
        counts.update((rule, at.date()) for rule in detail["rules" if blocked else "reasons"])
    if not blocked:
        risky = _risky_posts().filter(at__gte=_start()).values_list("at", flat=True)
        counts.update((HoldReason.RISK.value, at.date()) for at in risky)
    charts = {rule: {day: counts[rule, day] for day in _days()} for rule, _ in list(counts)}
    return sorted(charts.items(), key=lambda chart: (-sum(chart[1].values()), chart[0]))


def last_job() -> LastJob | None:
    return LastJob.objects.first()


def worker_is_heard() -> bool:
    now = timezone.now()
    return LastJob.objects.filter(finished_at__range=(now - LONGEST_SILENCE, now + LONGEST_SILENCE)).exists()


def count_open_decisions() -> int:
    return Decision.objects.filter(status=Decision.Status.OPEN).count()


def oldest_waiting() -> tuple[datetime, str] | None:
    now = timezone.now()
    waiting: dict[str, tuple[QuerySet[Any], str]] = {
        "Matching a card": (Card.objects.all(), "match_due_at"),
        "Matching a post": (ExternalPost.objects.all(), "match_due_at"),
        "Checking a message": (llm_review.messages_free_to_go(), "queued_at"),
        "Checking a card": (llm_review.cards_free_to_go(), "check_due_at"),
        "Sending an alert": (alerts.unannounced(), "created_at"),
        "Reviewing an agent's standing": (Agent.objects.filter(review_at__lte=now), "review_at"),
        "Reading a source": (Source.objects.filter(is_on=True, due_at__lte=now, barred_until__lte=now), "due_at"),
    }
    oldest = ((rows.aggregate(at=Min(field))["at"], job) for job, (rows, field) in waiting.items())
    return min(((at, job) for at, job in oldest if at), default=None)


def _risky_posts() -> QuerySet[Report]:
    """Return the reports of forum texts held for moderators. No owner is asked, so the audit trail lacks them."""
    return Report.objects.filter(signal=Report.Signal.POST)


def _start() -> datetime:
    return (timezone.now() - timedelta(days=DAYS - 1)).replace(hour=0, minute=0, second=0, microsecond=0)


def _days() -> list[date]:
    return [_start().date() + timedelta(days=number) for number in range(DAYS)]


def _daily(rows: QuerySet[Any], field: str) -> dict[date, int]:
    counted = rows.filter(**{f"{field}__gte": _start()}).values_list(TruncDate(field)).annotate(Count("pk"))
    return dict.fromkeys(_days(), 0) | dict(counted)
