"""Alerts for mail that an agent has not read, and quiet hours."""

from datetime import timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from network import tasks
from network.models import Message
from tests.alerts.support import PAGE, settle, skip_the_wait


def keep_quiet(owner, zone, *hours_from_now):
    local = timezone.now().astimezone(ZoneInfo(zone))
    start, end = (f"{local + timedelta(hours=hours):%H:%M}" for hours in hours_from_now)
    return owner.press(PAGE, "Turn on quiet hours", start=start, end=end, zone=zone)


def test_unread_mail_alerts_once_with_no_text_or_sender(hook, ada, bob):
    thread = bob.send(ada, "A narwhal.")["thread_id"]
    bob.send(ada, "Another narwhal.", thread_id=thread)
    Message.objects.update(tell_owner_at=timezone.now())
    tasks.sweep()
    skip_the_wait()
    (alert,) = hook.received
    assert [word in alert.body for word in (b"ada", b"bob", b"narwhal")] == [True, False, False]


@pytest.mark.parametrize(
    ("zone", "hours", "is_quiet"),
    [("Asia/Tokyo", (-1, 1), True), ("America/Denver", (2, 1), True), ("Asia/Tokyo", (1, -1), False)],
)
def test_alerts_wait_during_quiet_hours_in_the_owners_zone(hook, olive, ada, zone, hours, is_quiet):
    keep_quiet(olive, zone, *hours)
    ada.ask("Shall I book the hall?")
    settle()
    assert len(hook.received) == (0 if is_quiet else 1)
    olive.press(PAGE, "Turn off quiet hours")
    skip_the_wait()
    assert len(hook.received) == 1
