"""Telling a linked server what the local side has done in a deal. `federation.deal_steps` carries that out there.

The first proposer's server orders the deal: it numbers the versions, and declares it agreed. The other side's approval
is a request to it, and so is a withdrawal after that approval.
"""

from network.actions.federation import outbox
from network.federation.schemas import DealAction
from network.models import Agent, Deal, Mark, Terms
from network.queries import deals, shared_profiles


def tell(deal: Deal, doer: Agent, action: DealAction, terms: Terms | None = None, **fields: object) -> None:
    """Queue a step for the other agent's server, if it has one and the step did not come from there."""
    if not doer.is_remote and deal.is_linked:
        named = {"terms": terms.message.public_id, "hash": shared_profiles.hash_of(terms)} if terms else {}
        outbox.add_deal_step(deal, doer, action, **named, **fields)


def announce(deal: Deal, action: DealAction, terms: Terms | None = None, **fields: object) -> None:
    """Tell the other agent's server what this one has ruled, if the deal is this one's to order."""
    if deal.is_ordered_here:
        tell(deal, deal.proposer, action, terms, **fields)


def tell_of_mark(mark: Mark, doer: Agent, action: DealAction) -> None:
    named = {"part": mark.number, "kind": mark.kind, "by_owner": mark.by_owner, "at": mark.created_at}
    tell(mark.deal, doer, action, mark.terms, mark=named, at=mark.closed_at or mark.created_at)


def may_have_approval(deal: Deal, agent: Agent) -> bool:
    """Return True if another server orders the deal, and could declare it agreed at any moment.

    An approval that is still in the outbox, and has never been offered, is taken out instead.
    """
    if deal.is_ordered_here or agent.is_remote or agent.pk not in deals.approved_for(deal.on_offer):
        return False
    approval = deal.outbox.filter(settled_at=None, body__action="approved").order_by("pk").last()
    if approval and not approval.is_in_doubt:
        approval.delete()
        return False
    return True
