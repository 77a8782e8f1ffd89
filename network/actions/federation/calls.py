"""A signed call to a peer, and what any reply can reveal: a new key, a restore or the end of the link."""

from contextlib import suppress
from typing import Any

from django.conf import settings
from django.utils import timezone

from network.actions.federation import failures, identity, links, peer_rows, remote_agents
from network.federation import client, schemas
from network.federation.client import CallFailed, Client
from network.models import Peer, PeerFault

_REFUSALS = {
    "on_hold": "The link is on hold on the other server.",
    "link_ended": "Its administrator has ended the link.",
    "rate_limited": "It asks this server to slow down.",
    "epoch_changed": "It has been restored from a backup.",
}


class Refused(CallFailed):
    """The peer has refused a whole request, under its signature. So it has stored nothing of it."""

    def __init__(self, code: str) -> None:
        self.code = code
        super().__init__(_REFUSALS.get(code, "It refused a request."))


def call(peer: Peer, route: str, body: bytes | None = None, *, seconds: float | None = None) -> dict[str, Any]:
    """Return the peer's verified reply, for the caller to `check`, or raise CallFailed."""
    http = Client(peer.url, settings.ALLOW_PRIVATE_PEERS, seconds or client.TOTAL_SECONDS)
    try:
        return http.call(identity.signer(), peer.public_key, route, body)
    except client.Unverified:
        _look_for_new_key(peer, http)
        raise
    except client.TooSlow:
        peer_rows.note_fault(peer, PeerFault.Kind.SLOW)
        raise


def check(peer: Peer, content: dict[str, Any]) -> None:
    """Act on what a reply says of its server, and then raise Refused if it is a refusal."""
    reply = client.parsed(schemas.Reply, content)
    if reply.epoch != peer.epoch:
        _after_its_restore(peer, reply)
    if reply.last_batch > peer.last_batch_sent:  # it is this server that has been restored
        peer_rows.update(peer, last_batch_sent=reply.last_batch)
    if reply.error == "link_ended" and peer_rows.hold(peer, Peer.HoldCause.ENDED_THERE):
        links.wind_up(peer, f"The administrator of {peer.host} has ended its link to this server.")
    if reply.error:
        raise Refused(reply.error)


def _after_its_restore(peer: Peer, reply: schemas.Reply) -> None:
    """Deal with a peer's new epoch. That is stored last, so that whatever is cut off here is done again."""
    failures.fail_those_lost(peer, reply.last_batch)
    remote_agents.drop_cards(peer)
    peer_rows.note_fault(peer, PeerFault.Kind.RESTORED)
    peer_rows.update(peer, epoch=reply.epoch)


def _look_for_new_key(peer: Peer, http: Client) -> None:
    """Accept a new key that the old one has signed. Any other puts the link on hold."""
    with suppress(CallFailed):
        description = http.describe()
        if (newest := description.keys[-1].public_key) == peer.public_key:
            return
        if client.succeeds(description, peer.url, peer.public_key):
            peer_rows.update(peer, public_key=newest, pull_at=timezone.now())
        else:
            peer_rows.hold(peer, Peer.HoldCause.KEY_CHANGED)
