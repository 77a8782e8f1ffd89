"""Spending the budgets in `network.limits`. Counts are rows, so all processes share them and a refusal rolls back."""

import ipaddress
import time

from django.conf import settings

from network import events, limits, policy
from network.actors import OwnerActor
from network.db.prepared import run
from network.db.transactions import lock, write
from network.limits import Budget
from network.models import Action, Agent, BudgetUse
from network.policy import Permission
from network.protocol.errors import InvalidInput, RateLimited
from network.queries import agents

_PERIODS = {limits.MINUTE: "a minute", limits.HOUR: "an hour", limits.DAY: "a day"}

CLOCK_SLACK_SECONDS = 5  # a racing request, or another machine, may have opened the window by a slightly later clock

# A window that ends later than a new one would was opened under a fast clock, and is over too.
_IS_OVER = f"use.resets_at <= %s OR use.resets_at > excluded.resets_at + {CLOCK_SLACK_SECONDS}"
# One statement, because a read followed by a write would let racing requests overspend.
_COUNT = f"""
    INSERT INTO network_budgetuse AS use (key, used, resets_at) VALUES {{rows}}
    ON CONFLICT (key) DO UPDATE SET
        used = CASE WHEN {_IS_OVER} THEN 0 ELSE use.used END + excluded.used,
        resets_at = CASE WHEN {_IS_OVER} THEN excluded.resets_at ELSE use.resets_at END
    RETURNING key, used, resets_at
"""  # noqa: S608  # made of constants

Use = tuple[Budget, Agent | int | str]


def count(budget: Budget, subject: Agent | int | str) -> RateLimited | None:
    """Count one use, and return the refusal if it was over the limit."""
    with write():
        return count_each((budget, subject))[0]


def count_each(*uses: Use) -> list[RateLimited | None]:
    """Count one use of each budget in the caller's transaction, and return a refusal or None for each.

    Several uses of one budget count in the order given.
    """
    if not uses:
        return []
    now, keys = int(time.time()), [BudgetUse.key_for(*use) for use in uses]
    ends = {key: now + (budget.seconds or 0) for key, (budget, _) in zip(keys, uses, strict=True)}
    values = [value for key in sorted(ends) for value in (key, keys.count(key), ends[key])]  # one order of locks
    rows = run(_COUNT.format(rows=", ".join(["(%s, %s, %s)"] * len(ends))), [*values, now, now])
    counted = {key: (used, max(1, resets_at - now)) for key, used, resets_at in rows}
    refusals = []
    for place, (key, use) in enumerate(zip(keys, uses, strict=True)):
        used, wait = counted[key]
        refusals.append(_refusal(*use, used - keys[place + 1 :].count(key), wait))
    return refusals


def _refusal(budget: Budget, subject: Agent | int | str, used: int, wait: int) -> RateLimited | None:
    if used <= (limit := policy.allowance(budget, subject)):
        return None
    message = f"Wait {wait} seconds: the limit is {limit} {budget.counts} {_PERIODS[budget.seconds or 0]}."
    return RateLimited(message, budget=budget.name, retry_after=wait)


def spend(budget: Budget, subject: Agent | int | str) -> None:
    if refusal := count(budget, subject):
        raise refusal


def is_trusted_network(address: str) -> bool:
    """Return True if the operator has exempted this address from the limits by address."""
    if not settings.TRUSTED_NETWORKS:
        return False
    parsed = ipaddress.ip_address(address)
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return any(parsed in ipaddress.ip_network(network) for network in settings.TRUSTED_NETWORKS)


def spend_by_address(budget: Budget, address: str | None) -> None:
    """Spend one of the budgets by network address. `address` is None for a network that the operator trusts."""
    if address is not None:
        spend(budget, address)


def lower(owner: OwnerActor, handle: str, wanted: dict[str, int | None]) -> None:
    """Set an agent's own limits, by name. None means the server's limit, which no owner can exceed."""
    agent = agents.get_for_user(owner, handle, Permission.OWN)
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
