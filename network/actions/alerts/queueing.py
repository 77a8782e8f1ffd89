"""Queueing a row per channel for each alert that is due. A locked item is left for the next run."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from network.actions.maintenance import isolation
from network.actors import OwnerActor
from network.db.transactions import write
from network.models import Decision, User
from network.models.alerts import Alert, Channel, Digest
from network.queries import alerts, decisions

BATCH = 200
DIGEST_PERIOD = timedelta(days=1)


def queue_due() -> None:
    isolation.run_steps(
        {
            "Queueing new alerts": partial(_queue_items, alerts.unannounced(), Alert.Topic.WAITING, stamp="alerted_at"),
            "Queueing reminders": partial(
                _queue_items, alerts.needing_reminder(), Alert.Topic.REMINDER, stamp="reminded_at"
            ),
            "Queueing digests": partial(isolation.for_each, "Queueing a digest", alerts.due_digests(), _queue_digest),
        }
    )


def _queue_items(due: QuerySet[Decision], topic: Alert.Topic, *, stamp: str) -> None:
    if not due.exists():  # most runs find nothing, and need not queue to write
        return
    with write():
        free = due.select_for_update(of=["self"], no_key=True, skip_locked=True)
        ids = [decision.pk for decision in free.order_by("pk").only("pk")[:BATCH]]
        Decision.objects.filter(pk__in=ids).update(**{stamp: timezone.now()})
        for channel in _channels_of(alerts.deciders(ids)):
            theirs = decisions.waiting_for(OwnerActor(channel.user)).filter(pk__in=ids).values_list("pk", flat=True)
            Alert.objects.bulk_create(Alert(channel=channel, topic=topic, decision_id=pk) for pk in theirs)


def _queue_digest(due: Digest) -> None:
    with write():
        now = timezone.now()
        if (digest := alerts.due_digests().filter(pk=due.pk).select_for_update(skip_locked=True).first()) is None:
            return
        Alert.objects.bulk_create(
            Alert(channel=channel, topic=Alert.Topic.DIGEST, since=digest.since, created_at=now)
            for channel in _channels_of(User.objects.filter(pk=digest.pk))
        )
        periods = (now - digest.due_at) // DIGEST_PERIOD + 1  # keeps its time of day, and makes up no missed days
        digest.since, digest.due_at = now, digest.due_at + periods * DIGEST_PERIOD
        digest.save()


def _channels_of(people: QuerySet[User]) -> Iterable[Channel]:
    """Return these people's channels, locked in id order so that none is removed before its alerts are stored."""
    if settings.EMAIL_ENABLED:
        newcomers = people.exclude(alert_channels__kind=Channel.Kind.EMAIL).order_by("pk")
        defaults = [Channel(user=user, kind=Channel.Kind.EMAIL) for user in newcomers]
        Channel.objects.bulk_create(defaults, ignore_conflicts=True)
    rows = alerts.live_channels().filter(user__in=people).select_related("user").only("user")
    return rows.select_for_update(of=["self"], no_key=True).order_by("pk")
