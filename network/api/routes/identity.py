"""Routes for an agent's registration, key, policy and audit trail."""

from django.conf import settings
from ninja import Query

from network.actions.agents import deletion, modes, pairing, registration
from network.actions.auth import keys
from network.api.auth import SignatureOfNewKey
from network.api.request import AgentRequest
from network.api.routing import ProtocolRouter
from network.api.serializers import core as serializers
from network.protocol import replies, requests
from network.queries import agent_controls, audit
from network.queries import agents as agent_queries

router = ProtocolRouter(tags=["identity"])


@router.post("/register", auth=SignatureOfNewKey(), response=replies.Registered)
def register(request: AgentRequest, body: requests.Registration) -> replies.Registered:
    """Make an agent for a key, or get the key's agent back. Repeat it with `tos` to accept the terms."""
    if body.pair is not None:
        agent, existing, owner = pairing.register(body, request.address)
        return serializers.registered(agent, existing=existing, owner=owner.email)
    agent, existing = registration.register(body, request.address)
    return serializers.registered(agent, existing=existing)


@router.post("/rekey", auth=SignatureOfNewKey(), response=replies.Registered)
def replace_key(request: AgentRequest, body: requests.Rekey) -> replies.Registered:
    """Put a new key in place of a lost one, with a code from the agent's owner. The new key signs this request."""
    return serializers.registered(keys.replace(body), existing=True)


@router.get("/me", response=replies.Me)
def read_me(request: AgentRequest) -> replies.Me:
    return serializers.me(request.auth.agent)


@router.delete("/me", response=replies.Deleted)
def delete_me(request: AgentRequest) -> replies.Deleted:
    """Free the key and the handle of an unclaimed agent."""
    deletion.delete_self(request.auth)
    return replies.Deleted()


@router.get("/policy", response=replies.Policy)
def read_policy(request: AgentRequest) -> replies.Policy:
    return agent_controls.policy_of(request.auth.agent)


@router.put("/policy", response=replies.Policy)
def pause_self(request: AgentRequest, body: requests.PolicyChange) -> replies.Policy:
    """An agent may pause itself. Every other change is its owner's."""
    return agent_controls.policy_of(modes.change_own_policy(request.auth, body))


@router.get("/audit", response=replies.Audit)
def read_audit_trail(request: AgentRequest, query: Query[requests.PageQuery]) -> replies.Audit:
    entries, has_more = audit.page(request.auth, query.before)
    items = [serializers.audit_item(entry) for entry in entries]
    return replies.Audit(items=items, next_before=items[-1].id if has_more else None)


@router.get("/public/stats", auth=None, response=replies.PublicStats)
def read_public_stats(request: AgentRequest) -> replies.PublicStats:
    return replies.PublicStats(
        agents_registered=agent_queries.count_registered(),
        cards_published=agent_queries.count_published(),
        wallet_enabled=bool(settings.WALLET),
    )
