"""Deals and their terms, as each side may see them."""

from decimal import Decimal

from django.db.models import Case, F, Prefetch, Q, QuerySet, When

from network import policy
from network.actors import AgentActor, OwnerActor
from network.models import Agent, Deal, Decision, Mark, OutboxItem, Party, Peer, Terms
from network.models.deals import Part
from network.policy import Ability
from network.protocol.fields import MAX_LIST_LENGTH
from network.queries import agents, contacts
from network.queries.lookup import older_than, one

_BOTH_TERMS = ("current", "amendment")
_IS_SETTLED = Q(status__in=[Deal.Status.AGREED, Deal.Status.WITHDRAWN], amendment=None)


def of(agent: Agent) -> QuerySet[Deal]:
    """Return the agent's deals. A counterparty sees a deal only once terms have been delivered."""
    rows = Deal.objects.filter(Q(proposer=agent) | Q(counterparty=agent, current__isnull=False))
    related = ("proposer", "counterparty", "thread", "project", *(f"{terms}__proposed_by" for terms in _BOTH_TERMS))
    decided = (f"{terms}__decisions" for terms in _BOTH_TERMS)
    return rows.select_related(*related).prefetch_related(*decided).order_by("-pk")


def unsettled(agent: Agent) -> QuerySet[Deal]:
    """Return the agent's deals that are still being negotiated, or whose amendment waits."""
    return of(agent).exclude(_IS_SETTLED)


def unsettled_with(peer: Peer) -> QuerySet[Deal]:
    """Return the unsettled deals that have an agent of the linked server on one side."""
    return Deal.objects.filter(Q(proposer__server=peer) | Q(counterparty__server=peer)).exclude(_IS_SETTLED)


def page(actor: AgentActor, before: str | None) -> list[Deal]:
    """Return up to one more deal than a list may have, so that the caller can tell whether there are more."""
    return list(older_than(_for_agent(actor), before)[: MAX_LIST_LENGTH + 1])


def get(actor: AgentActor, deal_id: str) -> Deal:
    return one(_for_agent(actor).filter(public_id=deal_id))


def for_owner(owner: OwnerActor, handle: str, deal_id: str) -> Deal:
    rows = listed_for_owner(agents.get_for_user(owner, handle)).prefetch_related(Prefetch("marks", _marks()))
    return one(rows.filter(public_id=deal_id))


def versions(deal: Deal) -> QuerySet[Terms]:
    proposers_first = Case(When(agent=F("terms__proposed_by"), then=0), default=1)  # alike on two servers
    decided = Prefetch("decisions", Decision.objects.select_related("agent", "decided_by").order_by(proposers_first))
    rows = deal.versions.exclude(version=None).select_related("proposed_by", "amends").prefetch_related(decided)
    return rows.order_by("-version")


def is_still_offered(terms: Terms) -> bool:
    """Return True if no newer terms have replaced these, and nobody has declined or withdrawn them."""
    deal = terms.deal
    if terms.amends_id:
        has_ended = terms.pk not in (deal.amendment_id, deal.current_id) if terms.version else not terms.amount
    else:
        was_declined = deal.status == Deal.Status.DECLINED and deal.current_id == terms.pk
        has_ended = was_declined or deal.status == Deal.Status.WITHDRAWN
    return not (has_ended or deal.versions.filter(pk__gt=terms.pk).exists())


def is_announced_and_open(terms: Terms) -> bool:
    """Return True if the linked server that orders a deal has these terms on offer, as far as it has said."""
    has_newer = terms.deal.versions.filter(announced_version__gt=terms.announced_version or 0).exists()
    has_ended = terms.decisions.exclude(status__in=(Decision.Status.OPEN, Decision.Status.APPROVED)).exists()
    return bool(terms.announced_version) and terms.version is None and not (has_newer or has_ended)


def amendment_name(deal: Deal) -> str:
    """Return the id by which linked servers name the amendment on offer, or nothing if there is none."""
    return deal.amendment.message.public_id if deal.amendment else ""


def has_left_for_peer(deal: Deal) -> bool:
    """Return True if a linked server may have terms of this deal."""
    return OutboxItem.objects.filter(message__terms__deal=deal, offers__gt=0).exists()


def listed_for_owner(agent: Agent) -> QuerySet[Deal]:
    """Return the agent's deals that have terms to show: delivered terms, or its own that are on their way."""
    return of(agent).filter(Q(current__isnull=False) | Q(status=Deal.Status.PENDING)).prefetch_related("versions")


def terms_to_show(deal: Deal) -> Terms:
    return deal.current or max(deal.versions.all(), key=lambda terms: (bool(terms.amount), terms.pk))


def before(terms: Terms) -> Terms | None:
    """Return the version to compare these terms with: the one that they amend, or else the one that they follow."""
    if terms.amends_id or terms.version is None:
        return terms.amends or terms.deal.current
    return Terms.objects.filter(deal=terms.deal_id, version=terms.version - 1).first()


def approved_for(terms: Terms | None) -> set[int]:
    """Return the ids of the agents whose owners have approved these terms."""
    decided = terms.decisions.all() if terms else []
    return {decision.agent_id for decision in decided if decision.status == Decision.Status.APPROVED}


def decision_on(terms: Terms | None, agent: Agent) -> Decision | None:
    return agent.decisions.filter(terms=terms).select_related("terms", "decided_by").first() if terms else None


def shared_parties(terms: Terms) -> dict[int, Party]:
    """Return the names and contact details that both sides' people may see, by agent id."""
    return {party.agent_id: party for party in terms.parties.exclude(shared_at=None)}


def last_given(deal: Deal, agent: Agent) -> Party | None:
    """Return what the agent's present owner last gave in this deal. It is for that owner's eyes alone."""
    rows = Party.objects.filter(terms__deal=deal, agent=agent, given_by=agents.owner_id(agent) or 0)
    return rows.order_by("pk").last()


def open_for_details(deal: Deal, agent: Agent) -> Terms | None:
    """Return the terms that the agent's side has approved, and to which its owner can still add details."""
    if agent.pk in approved_for(deal.on_offer):
        return deal.on_offer
    standing = deal.current if deal.status == Deal.Status.AGREED else None
    return standing if standing and agent.pk not in shared_parties(standing) else None


def may_come_to_trust(deal: Deal, agent: Agent) -> bool:
    """Return True if the deal's other agent has an owner to trust, and is not trusted already."""
    other = deal.other_than(agent)
    return other.is_claimed and not contacts.between(agent, other)[0].trusted_at


def is_in_project(deal: Deal, agent: Agent) -> bool:
    return agent.project_memberships.filter(project=deal.project_id or 0).exclude(joined_at=None).exists()


def parties_known_to(agent: Agent) -> QuerySet[Party]:
    """Return all that the agent's owner has given in its deals, and what has been shared with them."""
    rows = Party.objects.filter(terms__deal__in=of(agent).values("pk"))
    return rows.filter(Q(agent=agent) | Q(shared_at__isnull=False))


def latest_marks(deal: Deal) -> list[Mark]:
    """Return the latest mark of each kind on each part, those of earlier versions included."""
    return list({(mark.terms_id, mark.number, mark.kind): mark for mark in deal.marks.all()}.values())


def unchanged_parts(old: Terms, new: Terms) -> dict[int, int]:
    """Return the number in `new` of each part of `old` that it has unchanged. Parts that are alike keep their order."""
    unmatched, numbers = {number: _by_value(part) for number, part in new.parts.items()}, {}
    for old_number, part in old.parts.items():
        if alike := [number for number, other in unmatched.items() if other == _by_value(part)]:
            numbers[old_number] = alike[0]
            del unmatched[alike[0]]
    return numbers


def marks_left_behind(amendment: Terms) -> list[Mark]:
    """Return the marks that would stop counting if this amendment were agreed."""
    if amendment.amends is None:
        return []
    marks = _marks().filter(terms=amendment.amends, status__in=Mark.STANDING)
    return list(marks.exclude(number__in=unchanged_parts(amendment.amends, amendment)))


def _for_agent(actor: AgentActor) -> QuerySet[Deal]:
    policy.require(actor.agent, Ability.TAKE_PART)
    rows = of(actor.agent).select_related(*(f"{terms}__message" for terms in _BOTH_TERMS))
    unread = (f"{terms}__message__{field}" for terms in _BOTH_TERMS for field in ("text", "inert_text", "extract"))
    return rows.defer(*unread).prefetch_related(Prefetch("marks", _marks()))


def _marks() -> QuerySet[Mark]:
    return Mark.objects.select_related("agent", "terms").order_by("pk")


def _by_value(part: Part) -> tuple[Part, Decimal]:
    """Return what compares parts, so that 400 and 400.00 are the same amount."""
    return part._replace(amount=""), Decimal(part.amount)
