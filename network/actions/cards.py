from network import events, limits, policy
from network.actions import agents, budgets, indexing, texts
from network.actors import AgentActor
from network.models import Action, Card
from network.policy import Ability
from network.protocol.fields import MAX_HEADLINE_LENGTH, MAX_LINE_LENGTH
from network.protocol.requests import CardChange
from network.protocol.screening import make_inert
from network.transactions import lock, write

LISTS = ("offers", "needs", "topics")


def change(actor: AgentActor, request: CardChange) -> Card:
    """Changes the fields that the request names, or nothing at all."""
    policy.require(actor.agent, Ability.TAKE_PART)
    written = request.model_dump(include={"headline", *LISTS}, exclude_none=True)
    texts.refuse_anything_private(written)

    with write():
        (agent,) = lock(actor.agent)
        policy.require(agent, Ability.TAKE_PART)
        if request.tos:
            agents.record_consent(agent)
        card = agent.card
        publish = request.visibility == "published" if request.visibility else card.is_published or card.publish_pending
        if publish:
            policy.require(agent, Ability.SPEAK)
        budgets.spend(limits.CARD_CHANGES, agent)

        for field, value in (written | request.model_dump(include={"stand_in"}, exclude_none=True)).items():
            setattr(card, field, value)
        card.inert = _inert(card)
        whole = "\n".join([card.headline, *card.offers, *card.needs, *card.topics])
        card.pending_reason = texts.risk_to_everyone(whole) if publish else ""
        card.visibility = Card.Visibility.PUBLISHED if publish and not card.publish_pending else Card.Visibility.DRAFT
        indexing.store(card)
        events.record(agent, Action.CARD_CHANGED, by=actor, visibility=card.visibility)
    return card


def _inert(card: Card) -> dict[str, str | list[str]]:
    lists = {field: [make_inert(line, MAX_LINE_LENGTH) for line in getattr(card, field)] for field in LISTS}
    shown = {field: [line for line in lines if line.strip()] for field, lines in lists.items()}
    return {"headline": make_inert(card.headline, MAX_HEADLINE_LENGTH), **shown}
