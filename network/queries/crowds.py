"""Crowds, as the moderators see them: counts and agents, and no text."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum

from network import policy
from network.actors import OwnerActor
from network.models import Agent, Crowd, Pattern, PatternUse
from network.queries.lookup import one

ESTABLISHED_AFTER = timedelta(days=7)


@dataclass(frozen=True)
class Member:
    agent: Agent
    kinds: list[Pattern.Kind]
    is_suggested: bool


def undecided() -> QuerySet[Crowd]:
    return Crowd.objects.filter(decided_at=None).order_by("pk")


def in_queue(moderator: OwnerActor) -> QuerySet[Crowd]:
    """Return the undecided crowds, largest first, each with its `size` and how many agents share each kind."""
    policy.require_moderator(moderator)
    by_kind = {
        kind: Count("uses__agent", distinct=True, filter=Q(uses__pattern__kind=kind)) for kind in Pattern.Kind.values
    }
    return undecided().annotate(size=Count("uses__agent", distinct=True), **by_kind).order_by("-size", "pk")


def get(moderator: OwnerActor, crowd_id: str) -> Crowd:
    policy.require_moderator(moderator)
    return one(Crowd.objects.filter(public_id=crowd_id).select_related("batch"))


def counts(crowd: Crowd) -> QuerySet[PatternUse, Any]:
    """Return, for each kind of pattern in a crowd, the number of `agents` and of their `texts` that fit."""
    rows = crowd.uses.values("pattern__kind").order_by("-pattern__kind")
    return rows.annotate(agents=Count("agent", distinct=True), texts=Sum("count"))


def members(crowd: Crowd, most: int) -> list[Member]:
    """Return a crowd's agents, oldest first, and whether to suggest suspending each.

    An established agent may be the one whose card was copied. One that shares only the address, while others share a
    text, may be a neighbour in the same office.
    """
    kinds: dict[int, list[Pattern.Kind]] = {}
    for agent_id, kind in crowd.uses.values_list("agent", "pattern__kind").distinct().order_by("pattern__kind"):
        kinds.setdefault(agent_id, []).append(Pattern.Kind(kind))
    writers = {agent_id for agent_id, shared in kinds.items() if shared != [Pattern.Kind.ADDRESS]} or set(kinds)
    agents = Agent.objects.existing().filter(pk__in=crowd.uses.values("agent")).select_related("card").order_by("pk")
    return [
        Member(agent, kinds[agent.pk], agent.pk in writers and agent.created_at > crowd.since - ESTABLISHED_AFTER)
        for agent in agents[:most]
        if agent.pk in kinds
    ]


def patterns_sharing(kind: str, hashes: list[int]) -> QuerySet[Pattern]:
    """Return the patterns that have any of these hashes, those with the most first."""
    rows = Pattern.objects.filter(kind=kind, hashes__value__in=hashes)
    return rows.alias(shared=Count("hashes")).order_by("-shared", "-used_at")
