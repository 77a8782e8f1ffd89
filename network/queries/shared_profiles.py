"""This server's agents, cards and terms, in the form in which linked servers get them."""

from collections.abc import Collection
from typing import Any

from django.conf import settings
from django.db.models import QuerySet

from network.digests import digest
from network.federation import schemas
from network.models import Agent, Membership, Peer, Role, SharedCard, Terms
from network.queries import matches, peers
from network.queries.lookup import one


def by_agent_id(agent_ids: Collection[int]) -> dict[int, dict[str, str]]:
    """Return each agent's profile. Its `owner_tag` changes with its owner, and says nothing else about them."""
    owners = dict(Membership.objects.filter(agent__in=agent_ids, role=Role.OWNER).values_list("agent", "user"))
    rows = Agent.objects.filter(pk__in=agent_ids).values_list("pk", "public_id", "handle", "fingerprint")
    return {
        pk: {
            "id": public_id,
            "handle": f"{handle}@{settings.PUBLIC_HOST}",
            "fingerprint": fingerprint,
            "owner_tag": digest("owner", public_id, owners.get(pk))[:32],
        }
        for pk, public_id, handle, fingerprint in rows
    }


def listed() -> QuerySet[Agent]:
    """Return the agents whose cards are in the directory: those that could be matched here, and have opted in."""
    return matches.active(peers.sharing().listed())


def page(peer: Peer, since: int) -> dict[str, Any]:
    """Return the changes to the directory after version `since`. A card that the peer may not have is a tombstone."""
    rows = SharedCard.objects.filter(version__gt=since).select_related("agent__card", "agent__owner_rules")
    changed = list(rows.order_by("version")[: schemas.MAX_CARDS + 1])
    shown = changed[: schemas.MAX_CARDS]
    profiles = by_agent_id([row.agent_id for row in shown])
    return {
        "entries": [_entry(row.agent, peer, profiles[row.agent_id] if row.digest else None) for row in shown],
        "next_since": shown[-1].version if shown else since,
        "more": len(changed) > len(shown),
    }


def with_handle(peer: Peer, handle: str) -> dict[str, Any]:
    """Return the entry of one agent that the peer may write to, whether or not it has a card. Or raise NotFound."""
    sharing = peers.sharing().filter(handle=handle).select_related("card", "owner_rules")
    agent = one([agent for agent in sharing if agent.owner_rules.allows_server(peer.host)])
    return {"id": agent.public_id, "profile": by_agent_id([agent.pk])[agent.pk]}


def terms_of(terms: Terms) -> dict[str, Any]:
    return {
        "deal": terms.deal.public_id,
        "is_from_proposer": terms.proposed_by_id == terms.deal.proposer_id,
        "amends": terms.amends and terms.amends.message.public_id,
        "at": terms.created_at,
        **{name: getattr(terms, name) for name in Terms.ERASED},
    }


def hash_of(terms: Terms) -> str:
    ids = (terms.deal.public_id, terms.message.public_id, terms.amends.message.public_id if terms.amends else None)
    return schemas.terms_hash(*ids, terms.whole, *terms.numbered_milestones.values())


def _entry(agent: Agent, peer: Peer, profile: dict[str, str] | None) -> dict[str, Any]:
    rules = getattr(agent, "owner_rules", None)
    if profile and rules and rules.allows_server(peer.host) and agent.shows_card:
        return {"id": agent.public_id, "profile": profile, "card": agent.card.inert}
    return {"id": agent.public_id}
