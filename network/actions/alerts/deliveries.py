"""The database's side of sending an alert: leasing a channel, and recording the outcome."""

import logging
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import DataError
from django.db.models import F, QuerySet
from django.utils import timezone

from network.actions.alerts import announcements
from network.actions.alerts.announcements import Announcement
from network.db.transactions import write
from network.models.alerts import Alert, Channel
from network.models.base import new_id
from network.queries import alerts
from network.realtime import notify

logger = logging.getLogger(__name__)
Topic = Alert.Topic

BURST_WINDOW = timedelta(minutes=1)
RETRY_AFTER = [timedelta(minutes=minutes) for minutes in (1, 2, 5, 15, 30, 60, 60)]
LEASE = timedelta(minutes=3)  # longer than the slowest conversation with a mail server


@dataclass(frozen=True)
class Delivery:
    """The rows that go out as one alert. They stay together, under one id, through every retry."""

    id: str
    channel: Channel
    topic: str
    tries: int
    since: datetime | None
    created_at: datetime

    @property
    def rows(self) -> QuerySet[Alert]:
        return self.channel.alerts.filter(delivery_id=self.id)


def take() -> Delivery | None:
    """Lease the next channel that is due and return its delivery, or return None if none is due."""
    while alerts.due_channels().exists():
        with write():
            free = alerts.due_channels().select_for_update(of=["self"], no_key=True, skip_locked=True)
            if (channel_id := free.values_list("pk", flat=True).first()) is None:
                return None
            row = Channel.objects.filter(pk=channel_id)
            row.update(leased_until=timezone.now() + LEASE)
            try:
                if delivery := _begin(row.select_related("user").get()):
                    return delivery
            except (ValueError, TypeError, DataError):  # a damaged row keeps its lease, and so makes way for the next
                logger.exception("Could not read the alert channel with the id %s.", channel_id)
    return None


def _begin(channel: Channel) -> Delivery | None:
    if (first := _next_alert(channel)) is None:
        Channel.objects.filter(pk=channel.pk).update(leased_until=timezone.now())
        return None
    now, quiet = timezone.now(), alerts.quiet_hours(channel.user)
    if quiet and quiet.include(now) and first.topic != Topic.TEST:  # look again shortly, since the hours can be changed
        Channel.objects.filter(pk=channel.pk).update(leased_until=now, quiet_until=now + BURST_WINDOW)
        return None
    delivery_id = first.delivery_id or new_id("alr")
    _batched_with(first).update(delivery_id=delivery_id, tries=F("tries") + 1)
    return Delivery(delivery_id, channel, first.topic, first.tries + 1, first.since, first.created_at)


def compose(delivery: Delivery) -> Announcement | None:
    """Return what there is to say now, which may be less than when the alert was queued, or None."""
    user = delivery.channel.user
    if not alerts.live_channels().filter(pk=delivery.channel.pk).exists():
        return None
    if delivery.topic == Topic.TEST:
        return announcements.test_alert()
    if delivery.since:
        return announcements.digest(alerts.tally(user, delivery.since, delivery.created_at))
    return announcements.about_items(delivery.topic, alerts.still_waiting(user, delivery.rows))


def drop(delivery: Delivery) -> None:
    _release(delivery, is_over=True)


def succeed(delivery: Delivery) -> None:
    now = timezone.now()
    if delivery.topic != Topic.TEST:
        quiet_until = now + BURST_WINDOW
    else:  # a test opens no window, and shows that a retry need wait no longer
        quiet_until = now if delivery.channel.error else delivery.channel.quiet_until
    _release(delivery, is_over=True, tried_at=now, error="", quiet_until=quiet_until)


def fail(delivery: Delivery, error: str) -> None:
    now = timezone.now()
    if delivery.topic == Topic.TEST:
        _release(delivery, is_over=True, tried_at=now, error=error)
    elif delivery.tries > len(RETRY_AFTER):
        error = f"{error} That alert was given up after {delivery.tries} tries."
        _release(delivery, is_over=True, tried_at=now, error=error, quiet_until=now + BURST_WINDOW)
    else:
        _release(delivery, is_over=False, tried_at=now, error=error, quiet_until=now + RETRY_AFTER[delivery.tries - 1])


def _next_alert(channel: Channel) -> Alert | None:
    rows = channel.alerts.order_by("-tries", "pk")
    return rows.filter(topic=Topic.TEST).first() or (rows.first() if channel.quiet_until <= timezone.now() else None)


def _batched_with(first: Alert) -> QuerySet[Alert]:
    if first.decision_id is None:
        return Alert.objects.filter(pk=first.pk)
    return Alert.objects.filter(channel=first.channel_id, topic=first.topic, delivery_id=first.delivery_id)


def _release(delivery: Delivery, *, is_over: bool, **outcome: object) -> None:
    channel = delivery.channel
    with write():
        still_ours = Channel.objects.filter(pk=channel.pk, leased_until=channel.leased_until)
        still_ours.update(leased_until=timezone.now(), **outcome)
        if is_over:
            delivery.rows.delete()
        if delivery.topic == Topic.TEST:  # someone is watching the page for the result
            notify.wake(notify.owner_group(channel.user_id))
