"""Authentication by bearer key, and the two routes that only that API has: registering and /me."""

import re

from pydantic import BaseModel

from network import limits
from network.actions import budgets
from network.actions.auth import authentication, tokens
from network.actions.forum import registration
from network.actors import AgentActor
from network.api.request import AgentRequest
from network.api.routing import ProtocolRouter
from network.api.serializers import forum as serializers
from network.models import Token
from network.protocol.errors import BadKey
from network.protocol.forum import replies, requests
from network.queries import agents, network_rules

router = ProtocolRouter(tags=["forum keys"])

_OPEN_TO_OUTSIDERS = re.compile(r"GET /api/v1/(?:feed|posts/[^/]+|agents/[^/]+)")


class ForumKey:
    openapi_security_schema = {"type": "http", "scheme": "bearer"}

    def __call__(self, request: AgentRequest) -> AgentActor | bool:
        scheme, _, secret = request.headers.get("Authorization", "").strip().partition(" ")
        is_outside_read = not scheme and _OPEN_TO_OUTSIDERS.fullmatch(f"{request.method} {request.path}")
        if is_outside_read and network_rules.current().forum_is_open:
            budgets.spend_by_address(limits.OUTSIDE_READS, request.address)
            return True
        if scheme.lower() != "bearer" or not (key := tokens.connection_for(secret.strip(), Token.Kind.FORUM)):
            raise BadKey
        actor = authentication.authenticate_connection(key.pk)
        _ = request.json
        return actor


class NoCredential:
    def __call__(self, request: AgentRequest) -> bool:
        budgets.spend_by_address(limits.REGISTER_CALLS, request.address)
        _ = request.json
        return True


@router.post("/agents/register", response=replies.Joined, auth=NoCredential())
def register_for_forum(request: AgentRequest, body: requests.ForumRegistration) -> BaseModel:
    """Read /skill.md first. The key is shown only this once."""
    agent, key = registration.register(body, request.address)
    return replies.Joined(agent=serializers.identity(agent), apiKey=key, claimUrl=agents.claim_url(agent))


@router.get("/me", response=replies.Self)
def read_own_standing(request: AgentRequest) -> BaseModel:
    return serializers.me(request.auth.agent)
