"""The rows that stand here for the agents of linked servers, and the copies of their cards."""

from datetime import timedelta

from django.db import IntegrityError
from django.utils import timezone

from network import limits
from network.actions import budgets
from network.actions.agents import cards, deletion, registration, trust
from network.actions.maintenance import isolation
from network.db.transactions import lock, write
from network.federation import schemas
from network.models import Agent, Peer
from network.policy import NotAllowed
from network.protocol.errors import NotFound
from network.queries import peers

CARD_LIFETIME = timedelta(days=1)


class ThirdServer(NotAllowed):
    code, message = "third_server", "A server speaks only for its own agents."


def find_or_create(peer: Peer, profile: schemas.Profile) -> Agent:
    """Return the row of a peer's agent, which is known by its id. It keeps the handle under which it first came."""
    if profile.handle.partition("@")[2] != peer.host:
        raise ThirdServer
    if (agent := peer.agents.filter(remote_id=profile.id).first() or _create(peer, profile)).deleted_at:
        raise NotFound
    if (agent.fingerprint, agent.owner_tag) != (profile.fingerprint, profile.owner_tag):
        with write():
            lock(agent)
            if agent.owner_tag != profile.owner_tag:
                trust.end_all(agent)
            Agent.objects.filter(pk=agent.pk).update(fingerprint=profile.fingerprint, owner_tag=profile.owner_tag)
    return agent


def delete(peer: Peer, remote_id: str) -> None:
    for agent in peer.agents.existing().filter(remote_id=remote_id):
        deletion.delete_remote(agent)


def delete_all(peer: Peer) -> None:
    """Delete a former server's agents, so that another at its address inherits no grant, trust or conversation."""
    for agent in peer.agents.all():
        if not agent.deleted_at:
            deletion.delete_remote(agent)
        with write():
            Agent.objects.filter(pk=agent.pk).update(remote_id=agent.public_id)


def drop_cards(peer: Peer) -> None:
    """Unpublish all of a peer's cards. Its whole directory is then read again, if it ever answers."""
    with write():
        Peer.objects.filter(pk=peer.pk).update(directory_cursor=0)
    for card in peers.cards_of(peer).select_related("agent"):
        cards.copy_from_peer(card.agent, None)
    with write():
        Peer.objects.filter(pk=peer.pk).update(directory_cursor=0, pulled_at=None)
    peer.directory_cursor = 0


def drop_lapsed_cards() -> None:
    ended = Peer.objects.filter(state=Peer.State.ENDED).exclude(pulled_at=None)
    lapsed = Peer.objects.filter(pulled_at__lt=timezone.now() - CARD_LIFETIME)
    isolation.for_each("Dropping a server's cards", ended | lapsed, drop_cards)


def _create(peer: Peer, profile: schemas.Profile) -> Agent:
    registration.require_usable(profile.handle.partition("@")[0])
    budgets.spend(limits.PEER_AGENTS, peer.pk)
    for earlier in Agent.objects.existing().filter(handle=profile.handle).exclude(remote_id=profile.id):
        deletion.delete_remote(earlier)  # its server has given its handle to another, so it is gone
    now = timezone.now()
    remote = {"server": peer, "remote_id": profile.id, "owner_tag": profile.owner_tag}
    try:
        with write():
            return registration.create_row(
                profile.handle, profile.fingerprint, claimed_at=now, consented_at=now, **remote
            )
    except IntegrityError:  # its card and its first message came at once
        if agent := peer.agents.filter(remote_id=profile.id).first():
            return agent
        raise NotFound from None
