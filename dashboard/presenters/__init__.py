"""How Needs you shows each kind of decision, and what its buttons do. `PRESENTERS` has one entry for each kind.

The pane of an item is the template `needs_you/<kind>.html`.
"""

from contextlib import suppress

from dashboard.presenters import deals, links, messages, own_agent, work
from dashboard.presenters.base import Presenter
from network.actors import OwnerActor
from network.models import Agent, Decision
from network.policy import CannotDecide
from network.queries import decisions

__all__ = ["PRESENTERS", "Presenter", "clear_after_block"]

Kind = Decision.Kind

PRESENTERS: dict[str, Presenter] = {
    Kind.OUTGOING: messages.Outgoing(),
    Kind.INCOMING: messages.Incoming(),
    Kind.DRAFT: messages.Draft(),
    Kind.CONTACT_REQUEST: messages.ContactRequest(),
    Kind.REPLY: messages.Reply(),
    Kind.QUESTION: own_agent.Question(),
    Kind.CARD: own_agent.HeldCard(),
    Kind.RULE_HIT: own_agent.RuleHit(),
    Kind.SKILL: own_agent.SkillChange(),
    Kind.PAYMENT: own_agent.Payment(),
    Kind.WALLET: own_agent.NewWallet(),
    Kind.DEAL: deals.DealTerms(),
    Kind.MILESTONE: deals.Milestone(),
    Kind.LINK_PROBLEM: links.LinkProblem(),
    Kind.INVITATION: work.Invitation(),
    Kind.ASSIGNMENT: work.Assignment(),
}


def clear_after_block(owner: OwnerActor, agent: Agent, blocked: Agent) -> None:
    """Decline all that a stranger has left in Needs you. Of a known contact's items, only unanswered mail goes."""
    for item in {*decisions.from_stranger(agent, blocked), *decisions.open_replies(agent).filter(other=blocked)}:
        with suppress(CannotDecide):  # such as one that went together with its duplicate
            PRESENTERS[item.kind].answer(owner, item, approve=False, note="")
