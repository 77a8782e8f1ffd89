"""When a hold expires: after seven days in which there is an owner to ask and the sender is not paused."""

from datetime import datetime, timedelta

from django.db.models import F
from django.utils import timezone

from network.models import Agent, Decision
from network.realtime import notify

HOLD_LIFETIME = timedelta(days=7)
KEPT_AFTER_EXPIRY = timedelta(days=30)  # without email, its owner may never have heard of it


def deadline(sender: Agent) -> datetime:
    # A resume adds the whole pause, so a clock that starts during one is counted from the pause's beginning.
    return (sender.paused_at or timezone.now()) + HOLD_LIFETIME


def start_for(claimed: Agent) -> None:
    """Set the deadlines of a newly claimed agent's incoming holds, which had none while there was nobody to ask."""
    for hold in claimed.decisions.filter(kind=Decision.Kind.INCOMING, status=Decision.Status.OPEN):
        hold.expires_at = deadline(hold.held_message.author)
        hold.save(update_fields=["expires_at"])


def follow_pause(sender: Agent) -> None:
    """Set `paused_at` for the caller to save, and on a resume extend its holds and queued mail by the time paused."""
    is_stopped, now = sender.is_paused or sender.suspended_at or sender.network_is_paused, timezone.now()
    if sender.paused_at and not is_stopped:
        holds = Decision.objects.filter(status=Decision.Status.OPEN, message__sender=sender)
        paused_for = max(now - sender.paused_at, timedelta())  # the clock may have been put back meanwhile
        holds.update(expires_at=F("expires_at") + paused_for)
        if sender.outbox.filter(settled_at=None).update(expires_at=F("expires_at") + paused_for):
            notify.run_task("call_peers")
    sender.paused_at = (sender.paused_at or now) if is_stopped else None
