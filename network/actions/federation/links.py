"""An administrator adds, holds, resumes or ends a link."""

import re
from dataclasses import dataclass
from datetime import datetime

from django.conf import settings
from django.db.models import Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from network import limits, policy
from network.actions.deals import deal_approvals
from network.actions.federation import failures, identity, peer_rows, problems, remote_agents
from network.actions.messaging import inbox
from network.actions.messaging.locked_pair import LockedPair
from network.actors import Operator, OwnerActor
from network.db.transactions import lock, write
from network.federation import schemas
from network.federation.client import CallFailed, Client
from network.models import Peer, RuleChange, ServerIdentity
from network.outbound import addresses
from network.policy import CannotDecide
from network.protocol import fields, signing
from network.protocol.errors import InvalidInput, NotFound
from network.queries import deals, outbox_failures, peers
from network.realtime import notify

State, HoldCause = Peer.State, Peer.HoldCause


@dataclass(frozen=True)
class Cut:
    """What ending a link would cut."""

    agents: int
    queued: int
    deals: int
    cards: int

    def as_sentences(self, host: str) -> list[str]:
        return [
            f"Agents here that are in touch with agents on {host}: {self.agents}. Their owners are told.",
            f"Queued messages and deal steps that will not be sent: {self.queued}.",
            f"Deals and amendments under negotiation that are withdrawn: {self.deals}.",
            f"Cards that leave matches and search: {self.cards}.",
            "Conversations and agreed deals stay readable. Adding the link again, with the same key, reopens them.",
        ]


def add(admin: Operator, url: str, fingerprint: str) -> Peer:
    """Link the server at `url`, if its key has this fingerprint. For a link that exists, this confirms its key."""
    policy.require_administrator(admin)
    target = _origin(url)
    if not re.fullmatch("[0-9a-f]{32}", fingerprint := re.sub(r"[\s:-]", "", fingerprint).lower()):
        raise InvalidInput(
            "fingerprint", "it should be the 32 hexadecimal digits that the other administrator gave you"
        )
    description = _describe(target.origin)
    if signing.fingerprint(public_key := description.keys[-1].public_key) != fingerprint:
        raise InvalidInput("fingerprint", "it is not that of the key which that server has now. Ask its administrator")
    identity.turn_on(admin)
    former = Peer.objects.filter(host=target.authority, state=State.ENDED).exclude(public_key=public_key).first()
    if former:
        remote_agents.delete_all(former)
    with write():
        identity.locked()  # which orders additions, so that the cap holds
        policy.require_room(limits.PEERS, peers.linked().exclude(host=target.authority).count())
        known = {"url": target.origin, "public_key": public_key, **_resumed()}
        first = known | {"epoch": description.epoch}
        changes = first if former else known
        peer, _ = Peer.objects.update_or_create(host=target.authority, defaults=changes, create_defaults=first)
        if former:  # what that server was sent is no concern of this one's
            former.outbox.update(offered_in=None, offers=0)
        _log(admin, "Linked", peer)
    return peer


def hold(admin: Operator, peer: Peer) -> None:
    """Stop all calls in both directions. Mail waits on both sides, for up to seven days."""
    policy.require_administrator(admin)
    with write():
        if peer_rows.hold(peer, HoldCause.ADMINISTRATOR):
            _log(admin, "Held the link to", peer)


def resume(admin: Operator, peer: Peer) -> None:
    policy.require_administrator(admin)
    with write():
        peer = peer_rows.lock_peer(peer)
        if peer.state == State.HELD and peer.hold_cause == HoldCause.KEY_CHANGED:
            raise CannotDecide(
                "That server has a new key. Get its fingerprint from its administrator, and add it again."
            )
        if peer.state == State.HELD:
            peer_rows.update(peer, **_resumed())
            _log(admin, "Resumed the link to", peer)


def what_ending_cuts(peer: Peer) -> Cut:
    counted = (peers.in_touch_with(peer), peers.waiting(peer), deals.unsettled_with(peer), peers.cards_of(peer))
    return Cut(*(rows.count() for rows in counted))


def end(admin: Operator, peer: Peer) -> None:
    """End a link, and tell the owners whom that concerns. A run that is cut off can be repeated."""
    policy.require_administrator(admin)
    peer_rows.hold(peer, HoldCause.ADMINISTRATOR)
    wind_up(peer, f"This server's administrator has ended its link to {peer.host}.")
    with write():
        peer_rows.update(peer, state=State.ENDED, hold_cause="")
        _log(admin, "Ended the link to", peer)
    failures.fail_all(peer, peers.waiting(), outbox_failures.ENDED)
    remote_agents.drop_cards(peer)


def wind_up(peer: Peer, what_happened: str) -> None:
    """Withdraw the deals under negotiation and tell the owners, on either side of a link that has ended."""
    for deal in deals.unsettled_with(peer):
        local, remote = sorted((deal.proposer, deal.counterparty), key=lambda agent: agent.is_remote)
        with write():
            deal_approvals.call_off_whatever_waits(deal, *LockedPair.lock(local, remote).agents)
    sentence = f"{what_happened} Nothing crosses to or from agents there."
    for agent in peers.in_touch_with(peer):
        with write():
            (agent,) = lock(agent)
            inbox.notify(agent, peer.public_id, "link_ended", sentence)
            problems.tell_owner(agent, sentence)


def after_restore(taken_at: datetime) -> None:
    """Change the epoch and hold every link, in a restore's transaction.

    Whatever was queued may have been sent since, so it is in doubt. It is offered under its id, and so not doubled.
    """
    ServerIdentity.objects.update(epoch=identity.new_epoch())
    peers.active().update(state=State.HELD, hold_cause=HoldCause.RESTORED)
    peers.waiting().update(offered_in=Coalesce("offered_in", 0))
    if not peers.linked().exists():
        return
    restored = f"This server was restored to how it was on {taken_at:%Y-%m-%d at %H:%M} UTC."
    for agent in peers.sharing():
        problems.tell_owner(
            agent, f"{restored} Later mail to or from linked servers is gone from here, and may not have been sent."
        )


def named(url_or_host: str) -> Peer:
    """Return the link that an operator has typed, by its address, its host or its id."""
    name = url_or_host.strip().lower().rpartition("://")[2].rstrip("/")
    if peer := peers.linked().filter(Q(host=name) | Q(public_id=name)).first():
        return peer
    raise NotFound("No linked server has that address. `chaperone peers list` shows them.")


def _origin(typed: str) -> addresses.Target:
    url = typed.strip() if "://" in typed else f"https://{typed.strip()}"
    try:
        target = addresses.parse(url, allow_private=settings.ALLOW_PRIVATE_PEERS)
        addresses.resolve(target, allow_private=settings.ALLOW_PRIVATE_PEERS)
    except addresses.BadAddress as problem:
        is_for_setting = "https://" in str(problem) or "private" in str(problem)
        cure = ". CHAPERONE_ALLOW_PRIVATE_PEERS=1 allows that" * (is_for_setting and not settings.ALLOW_PRIVATE_PEERS)
        raise InvalidInput("url", f"it {problem}{cure}") from None
    if target.path != "/" or not fields.HOST.fullmatch(target.authority):
        raise InvalidInput("url", "it should be a scheme and a host name of up to 84 characters, with no path")
    if target.authority == settings.PUBLIC_HOST:
        raise InvalidInput("url", "it should be another server's address, not this one's")
    if not fields.HOST.fullmatch(settings.PUBLIC_HOST):
        raise CannotDecide("To be linked, this server needs a host name of up to 84 characters in CHAPERONE_URL.")
    return target


def _describe(origin: str) -> schemas.Description:
    try:
        description = Client(origin, settings.ALLOW_PRIVATE_PEERS).describe()
    except CallFailed as failure:
        raise InvalidInput("url", f"it could not be read. {str(failure).rstrip('.')}") from None
    if description.url != origin:
        raise InvalidInput("url", "it should be the address that the other server has in its CHAPERONE_URL")
    if schemas.VERSION not in description.versions:
        raise InvalidInput("url", f"it is of a server that does not speak version {schemas.VERSION} of the protocol")
    return description


def _resumed() -> dict[str, object]:
    now = timezone.now()
    return {"state": State.ACTIVE, "hold_cause": "", "needs_greeting": True, "retry_at": now, "pull_at": now}


def _log(admin: Operator, what: str, peer: Peer) -> None:
    RuleChange.objects.create(
        by=admin.user if isinstance(admin, OwnerActor) else None, what=f"{what} {peer.host}"[:100]
    )
    notify.wake(notify.STAFF_GROUP)
    notify.run_task("share_cards")
    notify.run_task("call_peers", peer.pk)
