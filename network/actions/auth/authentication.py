"""Authenticating a signed request or a connection to /mcp, which gives an `AgentActor`."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from network import limits
from network.actions import budgets
from network.actions.moderation import reports
from network.actors import AgentActor
from network.db.prepared import Slot, count_changes, prepared
from network.db.transactions import write
from network.limits import Budget
from network.models import Agent, Credential
from network.protocol import errors
from network.protocol.fields import tidy
from network.protocol.signing import SignedRequest

KEYS_TRIED = 3  # the newest, so that a caller with a lately revoked key is told so
LAST_SEEN_PRECISION = timedelta(minutes=1)

_SPEND_NONCE = "INSERT INTO network_spentnonce (public_key, nonce, spent_at) VALUES (%s, %s, %s) ON CONFLICT DO NOTHING"


@prepared
def _signing_keys(agent_id: Slot) -> QuerySet[Credential]:
    keys = Credential.objects.filter(kind=Credential.Kind.SIGNING_KEY, agent__public_id=agent_id)
    unread = ["created_at", "kind", "name", "client_id", "last_used_at"]
    unread += [f"agent__{name}" for name in Agent.SELDOM_READ]
    return keys.select_related("agent").defer(*unread).order_by("-pk")[:KEYS_TRIED]


def verify_signature(request: SignedRequest) -> Credential:
    """Return the key that signed the request, or raise a refusal. It writes nothing, so it needs no transaction."""
    if not (candidates := _signing_keys(tidy(request.agent_id))):
        raise errors.UnknownAgent
    key = next((key for key in candidates if request.is_signed_by(key.identifier)), None)
    if key is None:
        raise errors.BadSignature
    if key.revoked_at:
        raise errors.RevokedKey
    return key


def authenticate(request: SignedRequest, key: Credential) -> AgentActor:
    """Spend the nonce and the budget of a request that `verify_signature` has passed, and return its actor."""
    _spend_nonce(request, key.identifier, limits.REQUESTS, key.agent)
    _note_seen(key.agent)
    return AgentActor(key.agent, key.pk)


def authenticate_connection(credential_id: int) -> AgentActor:
    """Return a connection's actor. Call this for each call that a tool makes, since it may have been revoked."""
    unrevoked = Credential.objects.filter(pk=credential_id, revoked_at=None)
    if (connection := unrevoked.select_related("agent").first()) is None:
        raise errors.UnknownAgent("Ask your owner to connect you again: this connection has been revoked.")
    budgets.spend(limits.REQUESTS, connection.agent)
    _note_seen(connection.agent)
    if connection.last_used_at is None or abs(timezone.now() - connection.last_used_at) > LAST_SEEN_PRECISION:
        with write():
            unrevoked.update(last_used_at=timezone.now())
    return AgentActor(connection.agent, connection.pk)


def authenticate_key(request: SignedRequest, public_key: str, address: str | None) -> None:
    """Check the signature and spend the nonce of a request whose key may be new to us, as at registration."""
    if not request.is_signed_by(public_key):
        raise errors.BadSignature
    _spend_nonce(request, public_key, limits.REGISTER_CALLS, address)


def _spend_nonce(request: SignedRequest, public_key: str, budget: Budget, spender: Agent | str | None) -> None:
    """Spend the nonce in a `write` of its own, so that it stays spent even if the request is refused."""
    with write():
        if not count_changes(_SPEND_NONCE, [public_key, request.nonce, timezone.now()]):
            raise errors.ReplayedNonce
        (over_budget,) = [None] if spender is None else budgets.count_each((budget, spender))
    if over_budget:
        raise over_budget


def _note_seen(agent: Agent) -> None:
    now = timezone.now()
    if agent.suspended_at and agent.review_at and agent.review_at <= now:  # it expires even if no worker runs
        reports.review(agent)
        agent.refresh_from_db()
    if abs(now - agent.last_seen_at) > LAST_SEEN_PRECISION:  # it lies ahead once a fast clock has been corrected
        with write():
            Agent.objects.filter(pk=agent.pk).update(last_seen_at=now)
