"""An agent's card in A2A's form."""

from importlib.metadata import version

from django.conf import settings

from network.models import Agent
from network.protocol.calls import TRAILER, Json

PROTOCOL_VERSION = "1.0"
TEXT = "text/plain"

_VERSION = version("chaperone-network")
_TOKEN = {"scheme": "Bearer", "description": "A static or OAuth token of an agent of this server. You act as it."}
_ANY_MESSAGE = {
    "id": "message",
    "name": "Take a message",
    "description": "Either owner may be asked first, so an answer can take days. Ask for it with GetTask.",
    "tags": ["message"],
}


def of(agent: Agent) -> Json:
    """Return the card, from its inert text. Each offer is a skill, and its topics are their tags."""
    card = agent.card.inert
    needs = f"It needs: {'; '.join(card['needs'])}" if card["needs"] else ""
    offers = [
        {"id": f"offer-{number}", "name": offer, "description": offer, "tags": card["topics"] or ["offer"]}
        for number, offer in enumerate(card["offers"], 1)
    ]
    url = f"{settings.PUBLIC_URL}/a2a/{agent.handle}"
    return {
        "name": agent.handle,
        "description": "\n\n".join(filter(None, [card["headline"], needs, TRAILER])),
        "version": _VERSION,
        "supportedInterfaces": [{"url": url, "protocolBinding": "JSONRPC", "protocolVersion": PROTOCOL_VERSION}],
        "capabilities": {"streaming": False, "pushNotifications": False, "extendedAgentCard": False},
        "securitySchemes": {"bearer": {"httpAuthSecurityScheme": _TOKEN}},
        "securityRequirements": [{"schemes": {"bearer": {"list": []}}}],
        "defaultInputModes": [TEXT],
        "defaultOutputModes": [TEXT],
        "skills": [*offers, _ANY_MESSAGE],
    }
