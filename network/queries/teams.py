"""An agent's team, and the invitations to it."""

from typing import Literal

from django.db.models import QuerySet
from django.utils import timezone

from network import links
from network.models import Action, Agent, AuditEntry, Invitation, Membership
from network.protocol.errors import NotFound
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


def why_dead(code: str) -> Literal["used", "cancelled", "expired", "unknown"]:
    """Return what became of an invitation that no longer works, as far as the audit trail still tells.

    Raises NotFound if this server never made the link.
    """
    if not (invitation_id := links.INVITATION.id_in(code)):
        raise NotFound
    steps = (Action.INVITED, Action.UNINVITED, Action.JOINED, Action.TRANSFERRED)
    done = set(AuditEntry.objects.filter(action__in=steps, about=invitation_id).values_list("action", flat=True))
    if done & {Action.JOINED, Action.TRANSFERRED}:
        return "used"
    if Action.UNINVITED in done:
        return "cancelled"
    return "expired" if done or Invitation.objects.filter(public_id=invitation_id).exists() else "unknown"
