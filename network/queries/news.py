"""What has happened to a person's agents since a moment, as counts for the home page."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from network.actors import OwnerActor
from network.models import Agent, Deal, Decision, Disclosure, Match, Message, Thread
from network.policy.visibility import PAST_THE_SENDER
from network.queries import agents, matches

AGENTS_SHOWN = 5


@dataclass(frozen=True)
class News:
    agent: Agent
    conversations: int = 0
    quotes: int = 0
    details: int = 0
    deals: int = 0
    matches: int = 0
    expired: int = 0


def since(owner: OwnerActor, moment: datetime) -> list[News]:
    """Return the news of the agents that have the most."""
    own = {agent.pk: agent for agent in agents.for_user(owner)}
    counts: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for name, side, rows in _happenings(moment):
        for agent_id, count in rows.filter(**{f"{side}__in": own}).values_list(side).annotate(Count("pk")).order_by():
            counts[agent_id][name] += count
    news = []
    for agent_id in sorted(counts, key=lambda pk: -counts[pk].total())[:AGENTS_SHOWN]:
        if counts[agent_id]["matches"]:  # count only those that its page shows
            counts[agent_id]["matches"] = matches.of(own[agent_id]).filter(created_at__gt=moment).count()
        if counts[agent_id].total():
            news.append(News(own[agent_id], **counts[agent_id]))
    return news


def _happenings(moment: datetime) -> list[tuple[str, str, QuerySet[Any]]]:
    """Return each kind of news as its name, the field that holds the agent, and its rows.

    What an agent sent counts once it has left, so that no count reveals what the other owner decided.
    """
    sent = Message.objects.filter(state__in=PAST_THE_SENDER, created_at__gt=moment, recipient__isnull=False)
    older = Message.objects.filter(thread=OuterRef("pk"), created_at__lte=moment)
    started = Thread.objects.filter(Exists(sent.filter(thread=OuterRef("pk"))), ~Exists(older), active_at__gt=moment)
    agreed = Deal.objects.filter(agreed_at__gt=moment)
    expired = Decision.objects.filter(kind=Decision.Kind.OUTGOING, status=Decision.Status.EXPIRED)
    return [
        ("conversations", "starter", started),
        ("conversations", "peer", Thread.objects.filter(started_at__gt=moment, delivered_count__gt=0)),
        ("quotes", "sender", sent.filter(Q(kind=Message.Kind.PROPOSAL) | Q(extract__intent="proposal"))),
        ("details", "agent", Disclosure.objects.filter(at__gt=moment)),
        ("deals", "proposer", agreed),
        ("deals", "counterparty", agreed),
        ("matches", "agent", Match.objects.filter(created_at__gt=moment)),
        ("expired", "agent", expired.filter(closed_at__gt=moment)),
    ]
