"""Deals and their terms, as each side may see them."""

from django.db.models import Prefetch, Q, QuerySet

from network import policy
from network.actors import AgentActor, OwnerActor
from network.models import Agent, Deal, Decision, Terms
from network.policy import Ability
from network.protocol.fields import MAX_LIST_LENGTH
from network.queries import agents
from network.queries.lookup import older_than, one


def of(agent: Agent) -> QuerySet[Deal]:
    """Return the agent's deals. A counterparty sees a deal only once terms have been delivered."""
    rows = Deal.objects.filter(Q(proposer=agent) | Q(counterparty=agent, current__isnull=False))
    related = ("proposer", "counterparty", "thread", "current__proposed_by")
    return rows.select_related(*related).prefetch_related("current__decisions").order_by("-pk")


def page(actor: AgentActor, before: str | None) -> list[Deal]:
    policy.require(actor.agent, Ability.TAKE_PART)
    return list(older_than(of(actor.agent), before)[:MAX_LIST_LENGTH])


def get(actor: AgentActor, deal_id: str) -> Deal:
    policy.require(actor.agent, Ability.TAKE_PART)
    return one(of(actor.agent).filter(public_id=deal_id))


def for_owner(owner: OwnerActor, handle: str, deal_id: str) -> Deal:
    return one(listed_for_owner(agents.get_for_user(owner, handle)).filter(public_id=deal_id))


def versions(deal: Deal) -> QuerySet[Terms]:
    decided = Prefetch("decisions", Decision.objects.select_related("agent", "decided_by").order_by("pk"))
    rows = deal.versions.exclude(version=None).select_related("proposed_by").prefetch_related(decided)
    return rows.order_by("-version")


def is_still_offered(terms: Terms) -> bool:
    """Return True if no newer terms have replaced these, and nobody has declined or withdrawn them."""
    deal = terms.deal
    was_declined = deal.status == Deal.Status.DECLINED and deal.current_id == terms.pk
    return not (was_declined or deal.status == Deal.Status.WITHDRAWN or deal.versions.filter(pk__gt=terms.pk).exists())


def listed_for_owner(agent: Agent) -> QuerySet[Deal]:
    """Return the agent's deals that have terms to show: delivered terms, or its own that are on their way."""
    return of(agent).filter(Q(current__isnull=False) | Q(status=Deal.Status.PENDING)).prefetch_related("versions")


def terms_to_show(deal: Deal) -> Terms:
    return deal.current or max(deal.versions.all(), key=lambda terms: (bool(terms.amount), terms.pk))


def before(terms: Terms) -> Terms | None:
    return Terms.objects.filter(deal=terms.deal_id, version=(terms.version or 0) - 1).first()


def approved_for(deal: Deal) -> set[int]:
    """Return the ids of the agents whose owners have approved the current terms."""
    decided = deal.current.decisions.all() if deal.current else []
    return {decision.agent_id for decision in decided if decision.status == Decision.Status.APPROVED}
