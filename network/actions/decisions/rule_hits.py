"""Telling an owner of a text that broke a secret rule and is no longer held, because it was taken back or dropped.

Without this, an agent could try a term or a price, read its receipt, and withdraw the text before its owner looked.
"""

from network import events
from network.actions.decisions import lifecycle
from network.actors import OwnerActor
from network.models import Action, Agent, Decision
from network.policy.owner_rules import HITS
from network.protocol.extract.words import without_overlaps
from network.queries import owner_rules

LONGEST_QUOTE = 600
WORDS_AROUND = 40  # characters


def report(agent: Agent, reasons: list[str], what: str, quote: str, other: Agent | None = None) -> None:
    """Open an item that counts as a hit until the owner has seen it. `what` says where the text was and how it went."""
    hits = [reason for reason in reasons if reason in HITS]
    item = Decision(agent=agent, other=other, kind=Decision.Kind.RULE_HIT, reasons=hits, what=what, why=quote)
    item.is_hit = True
    lifecycle.open_item(item)


def quote_from(agent: Agent, text: str) -> str:
    """Return a short text whole, and of a long one the words around its hits, which padding could otherwise hide."""
    spans = owner_rules.check_for(agent).hit_spans(text) if len(text) > LONGEST_QUOTE else []
    around = without_overlaps([(max(0, start - WORDS_AROUND), end + WORDS_AROUND) for start, end in spans])
    return (" … ".join(text[start:end] for start, end in around) or text)[:LONGEST_QUOTE]


def dismiss(owner: OwnerActor, decision_id: str) -> None:
    with lifecycle.answering(owner, decision_id, Decision.Kind.RULE_HIT, lifecycle.lock_pair, approve=False) as answer:
        events.record(answer.item.agent, Action.HIT_SEEN, by=owner, about=answer.item.public_id)
