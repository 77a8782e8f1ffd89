"""A person's visits to the home page, from which it tells what is new."""

from datetime import datetime, timedelta

from django.utils import timezone

from network.actors import OwnerActor
from network.db.transactions import write
from network.models import User

GAP = timedelta(minutes=30)  # a shorter absence is part of the same visit, so that a reload loses no news
PRECISION = timedelta(minutes=1)


def record(owner: OwnerActor) -> datetime:
    """Record that the person is here, and return when their previous visit ended."""
    user, now = owner.user, timezone.now()
    away_for = abs(now - user.visited_at) if user.visited_at else GAP
    earlier = user.visited_at if away_for >= GAP else user.earlier_visit_at
    if away_for >= PRECISION:
        with write():
            User.objects.filter(pk=user.pk).update(visited_at=now, earlier_visit_at=earlier)
    return earlier or user.date_joined
