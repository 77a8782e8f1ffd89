"""What many agents have in common, and the moderators' case for it. These rows hold no text and no address."""

from django.db import models
from django.utils import timezone

from network.models.agents import Agent
from network.models.base import PublicModel, public_id_field
from network.models.moderation import Batch


class Crowd(PublicModel):
    """One case for many agents that came from one address, or wrote nearly the same text or card."""

    public_id = public_id_field("crd")
    since = models.DateTimeField(default=timezone.now)
    decided_at = models.DateTimeField(null=True)
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="crowds", help_text="That decided it.")


class Pattern(models.Model):
    """A network address, or a family of near-identical texts or cards. It is known only by keyed hashes."""

    class Kind(models.TextChoices):
        ADDRESS = "address", "Registered from one address"
        TEXT = "text", "Wrote nearly the same text"
        CARD = "card", "Published nearly the same card"

    kind = models.CharField(max_length=16, choices=Kind)
    sketch = models.JSONField(help_text="See `matching.near_duplicates`.")
    used_at = models.DateTimeField(default=timezone.now, db_index=True)


class PatternHash(models.Model):
    """One of the lowest hashes of a pattern's sketch, by which the pattern is looked up."""

    pattern = models.ForeignKey(Pattern, models.CASCADE, related_name="hashes")
    value = models.BigIntegerField(db_index=True)


class PatternUse(models.Model):
    """That one agent fits one pattern."""

    pattern = models.ForeignKey(Pattern, models.CASCADE, related_name="uses", db_index=False)
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="pattern_uses")
    count = models.PositiveIntegerField(default=1, help_text="How many of its texts fit.")
    at = models.DateTimeField(default=timezone.now)
    crowd = models.ForeignKey(Crowd, models.CASCADE, null=True, related_name="uses")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pattern", "agent"], name="one_use_per_pattern")]
