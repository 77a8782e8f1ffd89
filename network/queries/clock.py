"""The time that decides whether something is old enough to be erased.

From inside the server, a clock that was put forward looks the same as downtime: a gap between two of the workers' jobs.
So no such gap counts toward anything's age at first. `actions.maintenance.clock` records each gap, and forgets it once
the clock has been put back, or has stood long enough to be believed.
"""

from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from network.models import LastJob
from network.models.operations import ClockJump

LONGEST_ORDINARY_GAP = timedelta(minutes=5)  # workers finish a job every 15 seconds, and a restart takes little more


def trusted_now() -> datetime:
    """Return the current time, less every clock jump that is still in doubt. Use it for all that cannot be undone."""
    now = timezone.now()
    last_job_at = LastJob.objects.values_list("finished_at", flat=True).first() or now
    is_gap_unrecorded = now - last_job_at > LONGEST_ORDINARY_GAP
    return (last_job_at if is_gap_unrecorded else now) - time_in_doubt()


def time_in_doubt() -> timedelta:
    return sum((jump.length for jump in jumps_in_doubt()), timedelta())


def jumps_in_doubt() -> QuerySet[ClockJump]:
    """Return the recorded clock jumps, latest first."""
    return ClockJump.objects.order_by("-pk")
