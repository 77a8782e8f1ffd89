"""The drafts that an agent's connector keeps, as far as the server knows them."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from network.models import Agent, ConnectorDraft, Decision
from network.protocol.replies import DraftStatus
from network.queries.lookup import one

APPROVAL_LIFETIME = timedelta(days=7)


def of(agent: Agent) -> QuerySet[ConnectorDraft]:
    return ConnectorDraft.objects.filter(decision__agent=agent).select_related("decision")


def get(agent: Agent, draft_id: str) -> ConnectorDraft:
    return one(of(agent).filter(decision__public_id=draft_id))


def status(draft: ConnectorDraft) -> DraftStatus:
    item = draft.decision
    if draft.message_id:
        return "sent"
    if item.is_answerable:
        return "waiting"
    if item.status != Decision.Status.APPROVED:
        return "declined" if item.status == Decision.Status.DECLINED else "withdrawn"
    return "approved" if item.closed_at and timezone.now() - item.closed_at < APPROVAL_LIFETIME else "expired"
