from network.models import Agent
from network.protocol.fields import MAX_LIST_LENGTH
from network.protocol.replies import AllowedReveal, Policy
from network.queries import contacts


def policy_of(agent: Agent) -> Policy:
    """What the owner has set, as the agent reads it."""
    grants = list(contacts.granted_kinds(agent).items())[:MAX_LIST_LENGTH]
    reveals = [AllowedReveal(handle=handle, kinds=[kind.value for kind in kinds]) for handle, kinds in grants]
    return Policy(level=agent.mode, stand_in=agent.card.stand_in, allowed_reveals=reveals)
