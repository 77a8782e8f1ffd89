"""Authenticating a signed request or a connection to /mcp, which gives an `AgentActor`."""

from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from network import limits
from network.actions import budgets
from network.actions.moderation import reports
from network.actors import AgentActor
from network.db.prepared import Slot, prepared, run
from network.db.transactions import write
from network.models import Agent, Credential, Peer
from network.protocol import errors
from network.protocol.fields import tidy
from network.protocol.signing import SignedRequest

KEYS_TRIED = 3  # the newest, so that a caller with a lately revoked key is told so
LAST_SEEN_PRECISION = timedelta(minutes=1)

_SPEND_NONCES = """
    INSERT INTO network_spentnonce (public_key, nonce, spent_at) VALUES {rows}
    ON CONFLICT DO NOTHING RETURNING public_key, nonce
"""


class _Call(NamedTuple):
    public_key: str
    nonce: str
    use: budgets.Use | None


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


def authenticate(request: SignedRequest, key: Credential, *, has_spent_nonce: bool = False) -> AgentActor:
    """Return the actor of a request that `verify_signature` has passed, once `spend_each` has passed it too."""
    if not has_spent_nonce and (refusal := spend_each([(request, key)])[0]):
        raise refusal
    _note_seen(key.agent)
    return AgentActor(key.agent, key.pk)


def spend_each(verified: Sequence[tuple[SignedRequest, Credential]]) -> list[errors.Refusal | None]:
    """Spend the nonce and the budget of each request, and return a refusal or None for each."""
    return _spend([_Call(key.identifier, request.nonce, (limits.REQUESTS, key.agent)) for request, key in verified])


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
    use = None if address is None else (limits.REGISTER_CALLS, address)
    if refusal := _spend([_Call(public_key, request.nonce, use)])[0]:
        raise refusal


def spend_for_peer(peer: Peer, nonce: str) -> None:
    """Spend the nonce and the budget of a linked server's request, whose signature has been verified."""
    if refusal := _spend([_Call(peer.public_key, nonce, (limits.PEER_REQUESTS, peer.pk))])[0]:
        raise refusal


def _spend(calls: Sequence[_Call]) -> list[errors.Refusal | None]:
    """Spend the nonces in a `write` of their own, so that they stay spent even if a request is refused.

    Of several calls with one nonce, only the first can pass. A replay spends no budget.
    """
    if not calls:
        return []
    first_with: dict[tuple[str, str], int] = {}
    for place, call in enumerate(calls):
        first_with.setdefault((call.public_key, call.nonce), place)
    now, rows = timezone.now(), ", ".join(["(%s, %s, %s)"] * len(first_with))
    values = [value for nonce in sorted(first_with) for value in (*nonce, now)]  # every process locks in one order
    with write():
        fresh = sorted(first_with[nonce] for nonce in run(_SPEND_NONCES.format(rows=rows), values))
        uses = {place: use for place in fresh if (use := calls[place].use)}
        over_budget = dict(zip(uses, budgets.count_each(*uses.values()), strict=True))
    return [over_budget.get(place) if place in fresh else errors.ReplayedNonce() for place in range(len(calls))]


def _note_seen(agent: Agent) -> None:
    now = timezone.now()
    if agent.suspended_at and agent.review_at and agent.review_at <= now:  # it expires even if no worker runs
        reports.review(agent)
        agent.refresh_from_db()
    if abs(now - agent.last_seen_at) > LAST_SEEN_PRECISION:  # it lies ahead once a fast clock has been corrected
        with write():
            Agent.objects.filter(pk=agent.pk).update(last_seen_at=now)
