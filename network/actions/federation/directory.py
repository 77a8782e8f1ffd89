"""The shared directory: numbering the changes to this server's cards, and copying those of a peer.

Matches and searches then run on the copies, so no query leaves this server and a dead peer slows nobody.
"""

from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from network import limits, policy
from network.actions import budgets
from network.actions.agents import cards, registration
from network.actions.federation import calls, identity, peer_rows, remote_agents
from network.db.transactions import lock, write
from network.digests import digest
from network.federation import client, schemas
from network.federation.client import CallFailed
from network.models import Agent, Peer, PeerFault, Role, SharedCard
from network.policy import Ability
from network.protocol.errors import NotFound, RateLimited, Refusal
from network.queries import owner_rules, peers, shared_profiles
from network.realtime import notify

Fault = PeerFault.Kind

LOOKUP_SECONDS = 3


def refresh() -> None:
    """Give a new version to each card that has been shared, changed or withdrawn, and have the peers told.

    It compares rows, so that nothing which hides a card, from a Pause to a moderator, has to know of the directory.
    """
    if not (peers.linked().exists() and _changes()):
        return
    with write():
        server = identity.locked()
        changed = [
            SharedCard(agent_id=agent_id, digest=state, version=version)
            for version, (agent_id, state) in enumerate(_changes().items(), server.directory_version + 1)
        ]
        upsert: Any = {"update_conflicts": True, "unique_fields": ["agent"], "update_fields": ["digest", "version"]}
        SharedCard.objects.bulk_create(changed, batch_size=500, **upsert)
        server.directory_version += len(changed)
        server.save(update_fields=["directory_version"])
    for peer in peers.active():
        peer_rows.update(peer, needs_greeting=True)  # a greeting makes it read the directory
    notify.run_task("call_peers")


def pull(peer: Peer) -> bool:
    """Copy the next page of a peer's directory, and return True if there is more."""
    since, epoch = peer.directory_cursor, peer.epoch
    calls.check(peer, content := calls.call(peer, f"/directory?since={since}"))
    if peer.epoch != epoch:  # it has been restored, so the page is of another history
        return False
    page = client.parsed(schemas.DirectoryPage, content)
    for entry in page.entries:
        if fault := _copy(peer, entry):
            peer_rows.note_fault(peer, fault)
        if fault == Fault.OVER_BUDGET:
            return False  # the page is read again later
    peer_rows.update(peer, directory_cursor=page.next_since)
    return page.more and bool(page.entries) and page.next_since > since


def look_up(agent: Agent, address: str, ability: Ability = Ability.SPEAK) -> bool:
    """Ask a peer for an agent that is not in its directory, and return True if there is now a row for it.

    The handle is text that leaves this server, so it is screened, and goes only for an agent that could write there.
    """
    handle, _, host = address.partition("@")
    if (peer := peers.active().filter(host=host).first()) is None or peer.is_failing:
        return False
    with suppress(CallFailed, Refusal):
        registration.require_usable(handle)
        with write():
            (agent,) = lock(agent)
            policy.require(agent, ability)
            policy.require_may_cross(agent, Agent(handle=address, server=peer))
            if owner_rules.check_for(agent).private_terms(handle):
                return False
            budgets.spend(limits.LOOKUPS, agent)
            budgets.spend(limits.PEER_LOOKUPS, peer.pk)
        content = calls.call(peer, f"/agents/{handle}", seconds=LOOKUP_SECONDS)
        profile = client.parsed(schemas.DirectoryEntry, content).profile
        if profile and profile.handle == address:
            return remote_agents.find_or_create(peer, profile).handle == address
    return False


def _changes() -> dict[int, str]:
    """Return the digests that differ from the stored ones, by agent id. That of a card which has gone is blank."""
    owned = shared_profiles.listed().filter(memberships__role=Role.OWNER)
    facts = ("fingerprint", "card__index_version", "owner_rules__version", "memberships__user")
    present = {agent_id: digest(*rest) for agent_id, *rest in owned.values_list("pk", *facts)}
    stored = dict(SharedCard.objects.exclude(digest="").values_list("agent", "digest"))
    return {each: present.get(each, "") for each in present | stored if present.get(each) != stored.get(each)}


def _copy(peer: Peer, raw: object) -> Fault | None:
    """Copy one entry, and return what was wrong with it. The old copy of a card that is refused goes too."""
    fault, remote_id = None, raw.get("id") if isinstance(raw, dict) else None
    copies = peers.cards_of(peer)
    try:
        budgets.spend(limits.PEER_CARD_CHANGES, peer.pk)
        entry = schemas.DirectoryEntry.model_validate(raw)
        if entry.profile and entry.card and entry.profile.id == entry.id:
            if copies.exclude(agent__remote_id=entry.id).count() >= limits.PEER_CARDS.most:
                return Fault.TOO_MANY_CARDS
            card = cards.copy_from_peer(remote_agents.find_or_create(peer, entry.profile), entry.card)
            return Fault.BAD_CARD if card.pending_reason else None
    except RateLimited:
        return Fault.OVER_BUDGET
    except remote_agents.ThirdServer:
        fault = Fault.THIRD_SERVER
    except NotFound:
        return None
    except (ValidationError, Refusal):
        fault = Fault.BAD_CARD
    if isinstance(remote_id, str) and remote_id.isascii() and remote_id.isprintable():
        for card in copies.filter(agent__remote_id=remote_id).select_related("agent"):
            cards.copy_from_peer(card.agent, None)
    return fault
