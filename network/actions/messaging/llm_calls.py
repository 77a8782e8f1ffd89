"""Calling the operator's language model within its budget, and telling the operator when that fails."""

import logging
from datetime import timedelta

from django.conf import settings
from django.core.mail import send_mail
from django.utils import timezone

from network import limits, policy
from network.actions import budgets
from network.db.transactions import write
from network.extractor import client
from network.extractor.client import Answer
from network.models import ExtractorStatus
from network.outbound.llm import Endpoint, Unavailable, Unusable
from network.queries import staff

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=1)  # so that a queue does not wait out one timeout after another
EMAIL_PAUSE = timedelta(days=1)
EMAIL_SUBJECT = "Chaperone: the extraction model is failing"
CONSEQUENCE = "Messages go out with the rules' extract, and cards with the rules' check."


def endpoint() -> Endpoint:
    return Endpoint(
        settings_prefix="CHAPERONE_EXTRACT",
        url=settings.EXTRACT_URL,
        model=settings.EXTRACT_MODEL,
        key=settings.EXTRACT_KEY,
        seconds=settings.EXTRACT_SECONDS,
        max_tokens=settings.EXTRACT_MAX_TOKENS,
        reasoning_effort=settings.EXTRACT_REASONING_EFFORT,
    )


def lease() -> timedelta:
    """Return how long a worker may keep a message to itself while it asks the model."""
    return timedelta(seconds=settings.EXTRACT_SECONDS + 30)


def answer_for(inert_text: str) -> Answer | None:
    """Return the model's answer about a text, or None if the model is off, failing or over its budget."""
    status = staff.extractor_status()
    if not settings.EXTRACT_URL or (status.resting_until and status.resting_until > timezone.now()):
        return None
    try:
        if budgets.count(limits.EXTRACTS, "server"):
            raise Unavailable(f"Its budget of {policy.allowance(limits.EXTRACTS)} calls a day is spent.")
        answer = client.ask(endpoint(), inert_text)
    except Unavailable as problem:
        note_failure(str(problem), rest=not isinstance(problem, Unusable))
        return None
    except Exception as error:  # whatever it is, messages must not wait for it
        note_failure(f"Asking it failed unexpectedly, with {type(error).__name__}.", rest=True)
        return None
    _record(succeeded_at=timezone.now(), failing_since=None)
    return answer


def note_failure(cause: str, *, rest: bool = False) -> None:
    """Record and log a failure. With `rest`, also stop calling the model for a while, and email administrators."""
    status, now = staff.extractor_status(), timezone.now()
    _record(failed_at=now, error=cause, failing_since=status.failing_since or now)
    if rest:
        _record(resting_until=now + RETRY_AFTER)
    if not status.failing_since or status.error != cause:
        logger.warning("The extraction model failed. %s %s", cause, CONSEQUENCE)
    if rest and settings.EMAIL_ENABLED and not (status.told_at and status.told_at > now - EMAIL_PAUSE):
        _record(told_at=now)
        body = f"{cause} {CONSEQUENCE}\n\n{settings.PUBLIC_URL}/console/health/\n"
        for administrator in staff.administrators():
            send_mail(EMAIL_SUBJECT, body, None, [administrator.email], fail_silently=True)


def _record(**changes: object) -> None:
    with write():
        ExtractorStatus.objects.update_or_create(pk=1, defaults=changes)
