"""The hosted agent's pending work, and the health of its model."""

from django.db import models

from network.models.agents import Agent
from network.models.messages import Message, Thread


class HostedRun(models.Model):
    """A conversation that the hosted agent is due to look at. The row is deleted together with what the run does."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="hosted_runs")
    other = models.ForeignKey(Agent, models.CASCADE, related_name="+")
    thread = models.ForeignKey(Thread, models.CASCADE, null=True, related_name="+", help_text="Null: it writes first.")
    cause = models.ForeignKey(
        Message, models.CASCADE, null=True, related_name="+", help_text="The latest mail or notice that calls for it."
    )
    note = models.TextField(blank=True, help_text="What the owner said, in a follow-up or an answer to its question.")
    due_at = models.DateTimeField(db_index=True)
    leased_until = models.DateTimeField(null=True, help_text="Some worker is asking the model until then.")
    tries = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "thread"], name="one_hosted_run_per_thread")]


class HostedStatus(models.Model):
    """The latest success and failure of the hosted agent's model, in a single row."""

    succeeded_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    def __str__(self) -> str:
        return "failing" if self.is_failing else "working"

    @property
    def is_failing(self) -> bool:
        return self.failed_at is not None and (self.succeeded_at is None or self.succeeded_at < self.failed_at)
