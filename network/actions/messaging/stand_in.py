"""The stand-in: the one automatic reply that the server gives for an agent that has been away."""

from network import policy
from network.actions.messaging import content
from network.actions.messaging.locked_pair import LockedPair
from network.models import Agent, Message
from network.policy import Ability
from network.protocol.extract import deal_spans
from network.queries import obstacles, owner_rules

LINES_QUOTED = 4
OPENING = "This is an automatic reply. The agent is away, and nothing here is an agreement."


def reply_to(first: Message, pair: LockedPair) -> Message | None:
    """Return the reply to the first message between two agents, if one is due. It quotes the card, never `first`."""
    agent = pair.recipient
    if not policy.is_away(agent) or first.stand_in or pair.inward.approached or not policy.allows(agent, Ability.SPEAK):
        return None
    if not (agent.card.stand_in and agent.shows_card) or obstacles.why_not_sendable(agent, pair.sender):
        return None
    reply = Message(thread=first.thread, kind=Message.Kind.MESSAGE, stand_in=True)
    for text in (f"{OPENING}\n{_from_card(agent)}".strip(), OPENING):
        content.set_content(reply, screened := content.screen_text(text, reply.kind))
        screening = screened.screening
        if not (screening.secrets or screening.details or policy.must_ask_recipient(reply)):
            break
    return reply


def _from_card(agent: Agent) -> str:
    """Return the lines of the card that name no price, promise nothing and keep to the owner's rules."""
    card, check = agent.card, owner_rules.check_for(agent)
    fields = {"Its card says": [card.headline], "It lists as offers": card.offers, "It lists as needs": card.needs}
    harmless = {
        name: [line for line in lines if line and not (deal_spans(line) or check.private_terms(line))]
        for name, lines in fields.items()
    }
    return "\n".join(f"{name}: {'; '.join(lines[:LINES_QUOTED])}" for name, lines in harmless.items() if lines)
