"""How Needs you shows each kind of decision, and what its buttons do. `PRESENTERS` has one entry for each kind.

The pane of an item is the template `needs_you/<kind>.html`.
"""

from dashboard.presenters import deals, messages, own_agent, work
from dashboard.presenters.base import Presenter
from network.models import Decision

__all__ = ["PRESENTERS", "Presenter"]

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
    Kind.INVITATION: work.Invitation(),
    Kind.ASSIGNMENT: work.Assignment(),
}
