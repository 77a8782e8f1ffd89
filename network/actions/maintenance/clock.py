"""Detecting jumps of the wall clock, by comparing it with the time of the workers' last job."""

import logging
from datetime import datetime, timedelta

from django.utils import timezone

from network.actions.messaging import hold_expiry
from network.db.transactions import write
from network.models import LastJob
from network.models.operations import ClockJump
from network.queries import clock

logger = logging.getLogger(__name__)

PRECISION = timedelta(seconds=10)
# As long as a hold lasts, so that one made under a slow clock still gets its whole time after the correction.
DISTRUSTED_FOR = hold_expiry.HOLD_LIFETIME
SHORTEST_RUN_TO_TRUST = timedelta(hours=6)  # so that a second jump cannot end the distrust of the first


def note_finished(job: str) -> bool:
    """Record that a job has finished, and any jump since the last. Return True if the clock has been put back."""
    now = timezone.now()
    if LastJob.objects.filter(finished_at__range=(now - PRECISION, now + PRECISION)).exists():
        return False  # as for most jobs
    with write():
        last, _ = LastJob.objects.select_for_update().get_or_create(pk=1, defaults={"finished_at": now})
        before, now = last.finished_at or now, timezone.now()
        last.name, last.finished_at = job, now
        last.save()
        if was_put_back := before - now > PRECISION:
            logger.warning("The clock has been put back by %s.", _rounded(before - now))
            _shorten_jumps(before - now)
        elif now - before > clock.LONGEST_ORDINARY_GAP:
            logger.warning(
                "No job ran for %s: the server was down, or its clock has jumped. For %d days, that time counts toward "
                "no expiry.",
                _rounded(now - before),
                DISTRUSTED_FOR.days,
            )
            ClockJump.objects.create(before=before, after=now)
        _trust_old_jumps(now)
    return was_put_back


def _shorten_jumps(correction: timedelta) -> None:
    for jump in clock.jumps_in_doubt():
        if jump.length - correction > clock.LONGEST_ORDINARY_GAP:
            jump.after -= correction
            jump.save()
            return
        correction = max(correction - jump.length, timedelta())
        jump.delete()


def _trust_old_jumps(now: datetime) -> None:
    later_jumps = timedelta()
    for jump in clock.jumps_in_doubt():
        age = now - jump.after
        if age > DISTRUSTED_FOR and age - later_jumps > SHORTEST_RUN_TO_TRUST:
            jump.delete()
        later_jumps += jump.length


def _rounded(span: timedelta) -> timedelta:
    return timedelta(seconds=round(span.total_seconds()))
