from django.db.models import QuerySet
from django.utils import timezone

from network import links
from network.models import Agent, Invitation, Membership
from network.queries.lookup import one


def members(agent: Agent) -> QuerySet[Membership]:
    return agent.memberships.select_related("user").order_by("pk")


def invitations(agent: Agent) -> QuerySet[Invitation]:
    return agent.invitations.filter(expires_at__gt=timezone.now()).order_by("pk")


def link_for(invitation: Invitation) -> str:
    return links.INVITATION.url_for(invitation.public_id)


def by_code(code: str) -> Invitation:
    rows = Invitation.objects.filter(public_id=links.INVITATION.id_in(code), expires_at__gt=timezone.now())
    return one(rows.select_related("agent", "invited_by"))
