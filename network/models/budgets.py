"""The counters behind the budgets of `network.limits`."""

from django.db import models

from network.limits import LOOP_IN_DAY, Budget
from network.models.agents import Agent


class BudgetUse(models.Model):
    """How much of one budget an agent, owner or address has used, in a window that opens with its first use."""

    key = models.CharField(max_length=128, primary_key=True)
    used = models.PositiveBigIntegerField()
    resets_at = models.BigIntegerField(help_text="Unix seconds.")

    def __str__(self) -> str:
        return self.key

    @staticmethod
    def key_for(budget: Budget, subject: Agent | int | str) -> str:
        if not isinstance(subject, Agent):
            return f"{budget.name}:{subject}"
        # The day's loop count starts again at each act of the owner's, so the time of that act is part of the key.
        since = f":{subject.attended_at.timestamp()}" if budget.name == LOOP_IN_DAY.name else ""
        return f"{budget.name}:{subject.pk}{since}"
