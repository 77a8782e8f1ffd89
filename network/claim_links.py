"""An agent's one claim link: its id, and an HMAC that proves the server made it. Nothing is stored."""

from django.conf import settings
from django.utils.crypto import constant_time_compare, salted_hmac

from network.models import Agent
from network.models.base import ID_BYTES
from network.protocol import signing

PROOF_BYTES = 18
_PREFIX = "agt_"


def url_for(agent: Agent) -> str | None:
    if agent.is_claimed:
        return None
    identity = bytes.fromhex(agent.public_id.removeprefix(_PREFIX))
    return f"{settings.PUBLIC_URL}/claim/{signing.encode(identity + _proof(identity))}"


def agent_id_in(code: str) -> str | None:
    raw = signing.decode(code, ID_BYTES + PROOF_BYTES)
    if raw is None or not constant_time_compare(raw[ID_BYTES:], _proof(raw[:ID_BYTES])):
        return None
    return _PREFIX + raw[:ID_BYTES].hex()


def _proof(identity: bytes) -> bytes:
    return salted_hmac("chaperone.claim", identity, algorithm="sha256").digest()[:PROOF_BYTES]
