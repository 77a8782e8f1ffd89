"""Serializers for deals."""

from network.models import Agent, Deal, Terms
from network.protocol import deals as replies
from network.queries import deals


def deal(row: Deal, reader: Agent) -> replies.Deal:
    other, approved, terms = row.other_than(reader), deals.approved_for(row), row.current
    return replies.Deal(
        id=row.public_id,
        thread_id=row.thread.public_id,
        handle=other.handle,
        status=row.status,
        terms=_terms(terms) if terms else None,
        approvals=replies.Approvals(your_owner=reader.pk in approved, their_owner=other.pk in approved),
        agreed_at=row.agreed_at,
    )


def _terms(row: Terms) -> replies.Terms:
    return replies.Terms(
        version=row.version or 0,
        proposed_by=row.proposed_by.handle,
        what=row.what,
        amount=row.amount,
        currency=row.currency,
        due_date=row.due_date,
    )
