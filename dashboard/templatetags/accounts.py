"""Filters for allauth's pages."""

from datetime import UTC, datetime, timedelta

from django import template
from django.conf import settings
from django.utils import timezone
from django.utils.http import base36_to_int

register = template.Library()

_TOKEN_EPOCH = datetime(2001, 1, 1, tzinfo=UTC)
_TOKEN_HASH_LENGTH = 32


@register.filter
def reset_link_fault(token: str) -> str:
    """Return why a reset link failed: "incomplete", "expired" or "used". Django's token starts with its time."""
    made, _, proof = token.partition("-")
    try:
        made_at = _TOKEN_EPOCH + timedelta(seconds=base36_to_int(made))
    except (ValueError, OverflowError):
        return "incomplete"
    if len(proof) != _TOKEN_HASH_LENGTH:
        return "incomplete"
    return "expired" if timezone.now() - made_at > timedelta(seconds=settings.PASSWORD_RESET_TIMEOUT) else "used"
