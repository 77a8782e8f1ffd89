from datetime import datetime, timedelta

from django.db.models import QuerySet

from network import policy
from network.actors import AgentActor
from network.matching import ranking
from network.matching.index import Line
from network.models import Agent, Card, CardLine, Match
from network.policy import Ability
from network.queries import contacts, index

WORKER_PATIENCE = timedelta(seconds=5)


def of(agent: Agent) -> QuerySet[Match]:
    rows = agent.matches.filter(other__in=_open_to(agent)).exclude(own_line=None).exclude(their_line=None)
    rows = rows.select_related("other__card", "own_line", "their_line").defer("own_line__vector", "their_line__vector")
    return rows.order_by("-score", "-pk")


def best(actor: AgentActor, limit: int) -> list[Match]:
    policy.require(actor.agent, Ability.TAKE_PART)
    return list(of(actor.agent)[:limit])


def reason(match: Match) -> str:
    own, theirs = match.own_line, match.their_line
    if own is None or theirs is None:
        return ""
    if own.role == CardLine.Role.NEED:
        return f"You need “{own.text}”, and they offer “{theirs.text}”."
    return f"They need “{theirs.text}”, and you offer “{own.text}”."


def worker_is_behind(asked_at: datetime) -> bool:
    """Whether a card that changed just before the question has yet to be matched."""
    return Card.objects.filter(match_due_at__range=(asked_at - WORKER_PATIENCE, asked_at)).exists()


def search(agent: Agent, text: str, limit: int) -> list[Agent]:
    model = index.embedder()
    query = Line.of(text, model.embed([text])[0] if model else None)
    with index.current() as lines:
        ranked = ranking.search(lines, query)
    found = _open_to(agent).select_related("card").in_bulk(ranked)
    return [found[card] for card in ranked if card in found][:limit]


def _open_to(agent: Agent) -> QuerySet[Agent]:
    return Agent.objects.listed().exclude(pk__in={agent.pk} | contacts.blocked_ids(agent))
