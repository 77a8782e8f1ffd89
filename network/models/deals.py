"""Deals between two agents, and the versions of their terms."""

from django.db import models
from django.utils import timezone

from network.models.agents import Agent
from network.models.base import PublicModel, public_id_field


class Deal(PublicModel):
    """A negotiation between two agents. It is agreed only when both owners approve the same version of its terms."""

    class Status(models.TextChoices):
        PENDING = "pending", "Not yet delivered"
        OPEN = "open", "Waiting for approval"
        AGREED = "agreed"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"

    public_id = public_id_field("deal")
    thread = models.ForeignKey("Thread", models.PROTECT, related_name="deals")
    proposer = models.ForeignKey(Agent, models.PROTECT, related_name="+")
    counterparty = models.ForeignKey(Agent, models.PROTECT, related_name="+")
    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    current = models.OneToOneField(
        "Terms", models.PROTECT, null=True, related_name="+", help_text="The last to arrive."
    )
    created_at = models.DateTimeField(default=timezone.now)
    agreed_at = models.DateTimeField(null=True)

    @property
    def is_final(self) -> bool:
        """Return True if the deal is agreed or withdrawn. After a decline, its agents may try other terms."""
        return self.status in (self.Status.AGREED, self.Status.WITHDRAWN)

    def other_than(self, agent: Agent) -> Agent:
        return self.counterparty if self.proposer_id == agent.pk else self.proposer


class Terms(models.Model):
    """One version of a deal. It travels as a message, and counts from the moment that message is delivered."""

    ERASED = {"what": "", "amount": "", "currency": "", "due_date": None}

    deal = models.ForeignKey(Deal, models.CASCADE, related_name="versions")
    version = models.PositiveIntegerField(null=True, help_text="Given at delivery.")
    proposed_by = models.ForeignKey(Agent, models.PROTECT, related_name="+")
    what = models.TextField(help_text="Inert, so that both owners approve the very words that both agents read.")
    amount = models.CharField(max_length=24, help_text="A decimal number, kept as text so that it stays exact.")
    currency = models.CharField(max_length=5)
    due_date = models.DateField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deal", "version"], name="one_terms_per_version")]
