"""Keeping Needs you in step with a card that waits for its owner. `cards.answer` carries the decision out."""

from network import events
from network.actions.decisions import lifecycle, rule_hits
from network.actors import Actor, OwnerActor
from network.digests import digest
from network.models import Action, Agent, Decision
from network.policy.owner_rules import is_hit


def update(agent: Agent, by: Actor | None) -> None:
    """Leave one open item for the card's present text if it is held, and none otherwise."""
    card = agent.card
    wanted = digest(*card.all_lines) if card.held_for else None
    for item in agent.decisions.filter(kind=Decision.Kind.CARD, status=Decision.Status.OPEN):
        if item.group == wanted and item.reasons == card.held_for:
            return
        item.close(Decision.Status.WITHDRAWN)
        if item.is_hit and item.group != wanted and not isinstance(by, OwnerActor):
            rule_hits.report(agent, item.reasons, "its card, which it has changed since", item.why)
    if wanted:
        item = Decision(agent=agent, kind=Decision.Kind.CARD, group=wanted, reasons=card.held_for)
        item.what, item.why = card.headline or card.all_lines[0], rule_hits.quote_from(agent, card.unapproved_text)
        item.is_hit = is_hit(card.held_for)
        lifecycle.open_item(item)
        events.record(agent, Action.CARD_HELD, by=None, about=item.public_id)
