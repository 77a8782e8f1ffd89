"""The sources of external posts, and the age at which posts expire."""

from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import Count, QuerySet
from django.utils import timezone

from network.models import Source


def oldest() -> datetime:
    """Return the time before which external posts have expired."""
    return timezone.now() - timedelta(days=settings.POST_DAYS)


def sources() -> QuerySet[Source]:
    return Source.objects.annotate(post_count=Count("sightings")).order_by("pk")


def any_source_is_on() -> bool:
    return Source.objects.filter(is_on=True).exists()
