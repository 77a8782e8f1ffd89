"""An agent's controls and its use of its budgets, for the agent itself and for its owner's overview."""

import time
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Count, Q
from django.utils import timezone

from network import limits, policy
from network.actors import OwnerActor
from network.limits import Budget
from network.models import Agent, BudgetUse, Grant, Message
from network.protocol import replies
from network.protocol.fields import MAX_LIST_LENGTH
from network.queries import contacts, decisions, owner_rules, peers, trust

CHARTED_DAYS = 14
WATCHED = (limits.MESSAGES, limits.FIRST_CONTACTS)


@dataclass(frozen=True)
class Use:
    budget: Budget
    used: int
    limit: int


@dataclass(frozen=True)
class Summary:
    agent: Agent
    waiting: int
    uses: list[Use]
    sent_by_day: dict[date, int]


def policy_of(agent: Agent) -> replies.Policy:
    """Return what the agent may know of its owner's settings. That leaves out never-say terms and price limits."""
    granted = list(contacts.grants_by_handle(agent).items())[:MAX_LIST_LENGTH]
    reveals = [_reveal(handle, grants) for handle, grants in granted]
    rules = owner_rules.of(agent)
    return replies.Policy(
        level=agent.mode,
        instructions=rules.instructions,
        may_commit=rules.may_commit,
        stand_in=agent.card.stand_in,
        trusted=list(trust.trusted_by(agent).values_list("other__handle", flat=True)),
        allowed_reveals=reveals,
        hosts=peers.hosts(),
    )


def summaries(owner: OwnerActor, agents: list[Agent]) -> list[Summary]:
    waiting = dict(decisions.waiting_for(owner).order_by().values_list("agent").annotate(Count("pk")))
    used, sent = uses(agents, WATCHED), _sent_by_day(agents)
    return [Summary(agent, waiting.get(agent.pk, 0), used[agent.pk], sent[agent.pk]) for agent in agents]


def uses(agents: list[Agent], budgets: tuple[Budget, ...]) -> dict[int, list[Use]]:
    keys = [BudgetUse.key_for(budget, agent) for agent in agents for budget in budgets]
    rows = BudgetUse.objects.filter(key__in=keys, resets_at__gt=time.time()).in_bulk()

    def use(budget: Budget, agent: Agent) -> Use:
        limit, row = policy.allowance(budget, agent), rows.get(BudgetUse.key_for(budget, agent))
        # A window that would last much longer than its length was opened by a clock that ran fast.
        used = row.used if row and row.resets_at < time.time() + (budget.seconds or 0) + limits.MINUTE else 0
        return Use(budget, min(limit, used), limit)

    return {agent.pk: [use(budget, agent) for budget in budgets] for agent in agents}


def _reveal(handle: str, grants: list[Grant]) -> replies.AllowedReveal:
    each = [replies.Grant(kind=grant.kind, value=grant.value or None, expires_at=grant.expires_at) for grant in grants]
    kinds = [grant.kind for grant in grants if not grant.value]
    return replies.AllowedReveal(handle=handle, kinds=kinds, grants=each[:MAX_LIST_LENGTH])


def _sent_by_day(agents: list[Agent]) -> dict[int, dict[date, int]]:
    """Count each agent's messages by day. Ranges are used because SQLite calls into Python to truncate a date."""
    today = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    days = [today - timedelta(days=back) for back in reversed(range(CHARTED_DAYS))]

    def on(day: datetime) -> Count:
        return Count("pk", filter=Q(created_at__gte=day, created_at__lt=day + timedelta(days=1)))

    rows = Message.objects.filter(sender__in=agents, created_at__gte=days[0]).values_list("sender")
    counts = {sender: rest for sender, *rest in rows.annotate(**{f"day{n}": on(day) for n, day in enumerate(days)})}
    dates = [day.date() for day in days]
    return {agent.pk: dict(zip(dates, counts.get(agent.pk, [0] * CHARTED_DAYS), strict=True)) for agent in agents}
