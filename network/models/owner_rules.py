"""The rules that an owner sets for an agent."""

from decimal import Decimal

from django.db import models

from network.models.agents import Agent


class OwnerRules(models.Model):
    """What an agent is told, what it may not say unasked, who may write to it, and what happens while it is away.

    They change under the agent's lock. An agent has no row until its owner first saves the page. Of all this, the
    agent may read only `instructions` and `may_commit`.
    """

    class FirstContact(models.TextChoices):
        ANYONE = "anyone"
        CLAIMED = "claimed"
        ASK = "ask"

    LIMITS = ("min_hourly", "min_total", "max_total")
    HOSTED_SWITCHES = ("hosted", "hosted_for_unclaimed", "hosted_writes_first")
    SWITCHES = ("may_commit", "public_card", *HOSTED_SWITCHES, "linked_servers", "a2a")
    DELAYS = ("tell_me_after_hours", "hosted_after_minutes")
    FIELDS = ("instructions", "never_say", "currency", *LIMITS, *SWITCHES, "first_contact", *DELAYS, "blocked_servers")

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True, related_name="owner_rules")
    version = models.PositiveIntegerField(default=0, help_text="Rises with each change.")
    instructions = models.TextField(blank=True)
    never_say = models.JSONField(default=list)
    currency = models.CharField(max_length=5, blank=True)
    # Decimal numbers, kept as text so that they stay exact. Blank means no limit.
    min_hourly = models.CharField(max_length=24, blank=True)
    min_total = models.CharField(max_length=24, blank=True)
    max_total = models.CharField(max_length=24, blank=True)
    may_commit = models.BooleanField(default=False)
    first_contact = models.CharField(max_length=16, choices=FirstContact, default=FirstContact.ANYONE)
    public_card = models.BooleanField(default=False)
    tell_me_after_hours = models.FloatField(null=True, default=4, help_text="Null is never.")
    hosted = models.BooleanField(default=False)
    hosted_after_minutes = models.FloatField(default=10)
    hosted_for_unclaimed = models.BooleanField(default=False)
    hosted_writes_first = models.BooleanField(default=False)
    linked_servers = models.BooleanField(default=False, help_text="Its card and its mail may cross to linked servers.")
    blocked_servers = models.JSONField(default=list, help_text="The hosts of those to which they may not.")
    a2a = models.BooleanField(default=False, help_text="Other agents may write to it over A2A.")

    def allows_server(self, host: str) -> bool:
        """Return True if the agent's card and mail may cross to and from the linked server at `host`."""
        return self.linked_servers and host not in self.blocked_servers

    @property
    def limits(self) -> dict[str, Decimal]:
        """Return the price limits that are set, by name."""
        return {name: Decimal(figure) for name in self.LIMITS if (figure := getattr(self, name))}
