"""New terms: what makes them acceptable, and their row."""

from datetime import date, datetime, timedelta
from decimal import Decimal

from django.utils import timezone

from network.models import Agent, Deal, Terms
from network.protocol import currencies
from network.protocol.deals import NewMilestone, NewTerms
from network.protocol.errors import InvalidInput
from network.protocol.screening import visible

LAST_ZONE = timedelta(hours=12)  # behind UTC. A day is in the past only once it is over there too


def require_acceptable(request: NewTerms, amends: Terms | None = None) -> None:
    """Refuse an unknown currency, a date in the past, or milestones that cost more than the whole.

    This is no part of the schema, since a retry must get its first receipt even once its date has passed. An amendment
    may keep the dates of the terms that it `amends`.
    """
    if request.currency not in currencies.FOR_DEALS:
        raise InvalidInput("currency", "it should be an ISO 4217 code, such as EUR, or USDC")
    milestones, today = request.milestones or [], (timezone.now() - LAST_ZONE).date()
    kept = {part.date for part in (amends.whole, *amends.parts.values())} if amends else set()
    days = {"due_date": request.due_date} | {f"milestones.{at}.date": each.date for at, each in enumerate(milestones)}
    for field, day in days.items():
        if day and day < today and _iso(day) not in kept:
            raise InvalidInput(field, f"it should not be in the past, as {day} is")
    total = sum((milestone.amount for milestone in milestones), Decimal(0))
    if _per(request) == Terms.Per.TOTAL and total > request.amount:
        sums = f"{total:f} {request.currency}, which is more than the amount, {request.amount:f} {request.currency}"
        raise InvalidInput("milestones", f"they add up to {sums}")


def store(
    request: NewTerms, deal: Deal, author: Agent, amends: Terms | None = None, *, at: datetime | None = None
) -> Terms:
    require_acceptable(request, amends)
    return Terms.objects.create(
        deal=deal,
        amends=amends,
        proposed_by=author,
        what=_as_shown(request.what),  # so that what two owners approve is what they saw
        amount=f"{request.amount:f}",
        currency=request.currency,
        per=_per(request),
        due_date=request.due_date,
        milestones=[_as_stored(milestone) for milestone in request.milestones or ()],
        created_at=at or timezone.now(),
    )


def _as_stored(milestone: NewMilestone) -> dict[str, str | None]:
    return {"what": _as_shown(milestone.what), "amount": f"{milestone.amount:f}", "date": _iso(milestone.date)}


def _as_shown(words: str) -> str:
    """Return the words without hidden characters or padding, in a form that a linked server will store unchanged."""
    while (shown := visible(words).strip()) != words:
        words = shown
    return words


def _per(request: NewTerms) -> str:
    return request.per or Terms.Per.TOTAL


def _iso(day: date | None) -> str | None:
    return day.isoformat() if day else None
