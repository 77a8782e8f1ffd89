"""Telling an owner of a text that broke a secret rule and is no longer held, because it was taken back or dropped.

Without this, an agent could try a term or a price, read its receipt, and withdraw the text before its owner looked.
"""

from network import events
from network.actions.decisions import lifecycle
from network.actors import OwnerActor
from network.digests import digest
from network.models import Action, Agent, Decision
from network.policy.owner_rules import HITS

LONGEST_QUOTE = 600


def report(agent: Agent, reasons: list[str], what: str, text: str, other: Agent | None = None) -> None:
    """Open an item that counts as a hit until the owner has seen it. `what` says where the text was and how it went."""
    item = {"kind": Decision.Kind.RULE_HIT, "status": Decision.Status.OPEN, "group": digest(what, text)}
    if not agent.decisions.filter(**item).exists():
        hits, quote = [reason for reason in reasons if reason in HITS], text[:LONGEST_QUOTE]
        lifecycle.open_item(Decision(agent=agent, other=other, reasons=hits, is_hit=True, what=what, why=quote, **item))


def dismiss(owner: OwnerActor, decision_id: str) -> None:
    with lifecycle.answering(owner, decision_id, Decision.Kind.RULE_HIT, lifecycle.lock_pair, approve=False) as answer:
        events.record(answer.item.agent, Action.HIT_SEEN, by=owner, about=answer.item.public_id)
