"""Spending the budgets in `network.limits`. Use is a row, so every process shares it and a refusal rolls it back."""

import time

from django.db import connection

from network import events, limits, policy
from network.actors import OwnerActor
from network.limits import Budget
from network.models import Action, Agent, BudgetUse
from network.policy import Power
from network.protocol.errors import InvalidInput, RateLimited
from network.queries import agents
from network.transactions import lock, write

_PERIODS = {limits.MINUTE: "a minute", limits.HOUR: "an hour", limits.DAY: "a day"}

# One statement, because a read followed by a write would let racing requests overspend.
_COUNT_ONE = """
    INSERT INTO network_budgetuse AS use (key, used, resets_at) VALUES (%(key)s, 1, %(resets_at)s)
    ON CONFLICT (key) DO UPDATE SET
        used = CASE WHEN use.resets_at <= %(now)s THEN 1 ELSE use.used + 1 END,
        resets_at = CASE WHEN use.resets_at <= %(now)s THEN %(resets_at)s ELSE use.resets_at END
    RETURNING used, resets_at
"""


def count(budget: Budget, subject: Agent | int | str) -> RateLimited | None:
    """Counts one use, and returns the refusal if that was one too many."""
    now = int(time.time())
    values: dict[str, str | int] = {
        "key": BudgetUse.key_for(budget, subject),
        "now": now,
        "resets_at": now + (budget.seconds or 0),
    }
    with write(), connection.cursor() as cursor:
        cursor.execute(_COUNT_ONE, values)
        used, resets_at = cursor.fetchone()
    limit = policy.allowance(budget, subject)
    if used <= limit:
        return None
    wait = max(1, resets_at - now)
    message = f"Wait {wait} seconds: the limit is {limit} {budget.counts} {_PERIODS[budget.seconds or 0]}."
    return RateLimited(message, budget=budget.name, retry_after=wait)


def spend(budget: Budget, subject: Agent | int | str) -> None:
    if refusal := count(budget, subject):
        raise refusal


def lower(owner: OwnerActor, handle: str, wanted: dict[str, int | None]) -> None:
    """Sets an agent's own limits, by name. None means the server's, which no owner can exceed."""
    agent = agents.reached(owner, handle, Power.OWN)
    lowered = {}
    for budget in limits.LOWERABLE:
        if (limit := wanted.get(budget.name)) is not None:
            if not 1 <= limit <= (ceiling := policy.allowance(budget)):
                raise InvalidInput(budget.name, f"it should be between 1 and the server's limit of {ceiling}")
            lowered[budget.name] = limit
    with write():
        (agent,) = lock(agent)
        agent.lowered_budgets = lowered
        agent.save(update_fields=["lowered_budgets"])
        events.record(agent, Action.BUDGETS_CHANGED, by=owner, budgets=lowered)
