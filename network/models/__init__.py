"""Fields, constraints and states. The rules that move between states are in `network.actions`."""

from network.models.agents import Agent, Credential, Mode, SpentNonce
from network.models.cards import Card, CardLine, IndexClock, Match, ModelStatus
from network.models.contacts import Contact, Disclosure, Grant, Report
from network.models.decisions import Decision, HoldReason
from network.models.messages import Message, Thread
from network.models.people import Consent, Membership, User
from network.models.records import Action, AuditEntry, BudgetUse

__all__ = [
    "Action",
    "Agent",
    "AuditEntry",
    "BudgetUse",
    "Card",
    "CardLine",
    "Consent",
    "Contact",
    "Credential",
    "Decision",
    "Disclosure",
    "Grant",
    "HoldReason",
    "IndexClock",
    "Match",
    "Membership",
    "Message",
    "Mode",
    "ModelStatus",
    "Report",
    "SpentNonce",
    "Thread",
    "User",
]
