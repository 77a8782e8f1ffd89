"""Spending the budgets in `network.limits`. Use is a row, so every process shares it and a refusal rolls it back."""

import time

from django.conf import settings
from django.db import connection

from network import limits
from network.limits import Budget
from network.models import Agent
from network.protocol.errors import RateLimited
from network.transactions import write

_PERIODS = {limits.MINUTE: "a minute", limits.HOUR: "an hour", limits.DAY: "a day"}

# One statement, because a read followed by a write would let racing requests overspend.
_COUNT_ONE = """
    INSERT INTO network_budgetuse AS use (key, used, resets_at) VALUES (%(key)s, 1, %(resets_at)s)
    ON CONFLICT (key) DO UPDATE SET
        used = CASE WHEN use.resets_at <= %(now)s THEN 1 ELSE use.used + 1 END,
        resets_at = CASE WHEN use.resets_at <= %(now)s THEN %(resets_at)s ELSE use.resets_at END
    RETURNING used, resets_at
"""


def allowance(budget: Budget, subject: object = None) -> int:
    on_probation = isinstance(subject, Agent) and not subject.is_claimed
    return budget.allowance(settings.LIMIT_SCALE, probation=on_probation)


def count(budget: Budget, subject: Agent | int | str) -> RateLimited | None:
    """Counts one use, and returns the refusal if that was one too many."""
    now = int(time.time())
    values: dict[str, str | int] = {"key": _key(budget, subject), "now": now, "resets_at": now + (budget.seconds or 0)}
    with write(), connection.cursor() as cursor:
        cursor.execute(_COUNT_ONE, values)
        used, resets_at = cursor.fetchone()
    limit = allowance(budget, subject)
    if used <= limit:
        return None
    wait = max(1, resets_at - now)
    message = f"Wait {wait} seconds: the limit is {limit} {budget.counts} {_PERIODS[budget.seconds or 0]}."
    return RateLimited(message, budget=budget.name, retry_after=wait)


def spend(budget: Budget, subject: Agent | int | str) -> None:
    if refusal := count(budget, subject):
        raise refusal


def _key(budget: Budget, subject: Agent | int | str) -> str:
    return f"{budget.name}:{subject.pk if isinstance(subject, Agent) else subject}"
