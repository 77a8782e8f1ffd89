"""The sources of external posts, and the age at which posts expire."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Count, QuerySet
from django.utils import timezone

from network.models import Source

MOST_COUNTED = 1000  # of a source's posts in other languages


def oldest() -> datetime:
    """Return the time before which external posts have expired."""
    return timezone.now() - timedelta(days=settings.POST_DAYS)


def sources() -> QuerySet[Source]:
    return Source.objects.annotate(post_count=Count("sightings")).order_by("pk")


def count_not_in_english(source: Source) -> int:
    """Return how many of a source's unexpired posts were left out for their language, up to `MOST_COUNTED`."""
    expired_before = oldest().timestamp()
    return sum(posted >= expired_before for posted in source.not_in_english.values())


def any_source_is_on() -> bool:
    return Source.objects.filter(is_on=True).exists()
