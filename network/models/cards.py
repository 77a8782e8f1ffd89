"""Agents' cards, their revisions, and the indexed lines that matching and search compare."""

from django.db import models
from django.utils import timezone

from network.models.accounts import User
from network.models.agents import Agent


class Card(models.Model):
    """What an agent tells the network about itself: its offers, needs and topics. Every agent has a card."""

    class Visibility(models.TextChoices):
        DRAFT = "draft"
        PUBLISHED = "published"

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True, related_name="card")
    headline = models.CharField(max_length=160, blank=True)
    offers = models.JSONField(default=list)
    needs = models.JSONField(default=list)
    topics = models.JSONField(default=list)
    links = models.JSONField(default=list, help_text="Only its owner sets these, and only people see them.")
    inert = models.JSONField(default=dict, help_text="The four text fields as other agents get them.")
    visibility = models.CharField(max_length=16, choices=Visibility, default=Visibility.DRAFT)
    pending_reason = models.TextField(blank=True, help_text="Why a card that was to be published is still a draft.")
    check_due_at = models.DateTimeField(null=True, db_index=True, help_text="Set while it waits for the model.")
    check_is_owners = models.BooleanField(default=False, help_text="Then a Pause does not hold the publishing up.")
    checked_digest = models.CharField(max_length=64, blank=True, help_text="Of the text that the model last passed.")
    flagged_digest = models.CharField(max_length=64, blank=True, help_text="Of the text that it last refused.")
    held_for = models.JSONField(default=list, help_text="The reasons why it waits for its owner.")
    approved_lines = models.JSONField(default=list, help_text="The lines that its owner wrote or approved.")
    hidden_by_owner = models.BooleanField(default=False, help_text="Then its agent cannot publish it again.")
    stand_in = models.BooleanField(default=False)
    stand_in_off_by_owner = models.BooleanField(default=False, help_text="Then its agent cannot turn it on again.")
    pattern = models.ForeignKey("Pattern", models.SET_NULL, null=True, related_name="cards", help_text="Of its text.")
    index_version = models.PositiveBigIntegerField(default=0, db_index=True, help_text="When its lines last changed.")
    match_due_at = models.DateTimeField(null=True, db_index=True, help_text="Set while a worker owes it matches.")
    matched_with = models.CharField(max_length=255, blank=True, db_index=True, help_text="The model and scores.")

    @property
    def is_published(self) -> bool:
        return self.visibility == self.Visibility.PUBLISHED

    @property
    def publish_pending(self) -> bool:
        return bool(self.held_for or self.pending_reason or self.check_due_at)

    @property
    def text(self) -> dict[str, str | list[str]]:
        return {"headline": self.headline, "offers": self.offers, "needs": self.needs, "topics": self.topics}

    @property
    def all_lines(self) -> list[str]:
        return [line for line in (self.headline, *self.offers, *self.needs, *self.topics) if line]

    @property
    def unapproved_text(self) -> str:
        """Return the lines that only the agent has written, which are those that its owner's rules apply to."""
        return "\n".join(line for line in self.all_lines if line not in self.approved_lines)

    @property
    def whole_text(self) -> str:
        """Return the card's inert text as one string, with each line labelled by its field."""
        lines = [f"{name}: {line}" for name in ("offers", "needs", "topics") for line in self.inert[name]]
        return "\n".join([self.inert["headline"], *lines])

    @property
    def is_empty(self) -> bool:
        return not any(self.text.values())


class CardRevision(models.Model):
    """One saved version of a card's text, and who saved it."""

    card = models.ForeignKey(Card, models.CASCADE, related_name="revisions")
    text = models.JSONField(help_text="The four text fields, as written.")
    edited_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    by_owner = models.BooleanField(default=False)
    at = models.DateTimeField(default=timezone.now)


class IndexedLine(models.Model):
    """A line of text with its embedding vector."""

    text = models.TextField()
    vector = models.BinaryField(default=b"", help_text="float32, of unit length.")
    embedded_with = models.CharField(max_length=255, blank=True, db_index=True)

    class Meta:
        abstract = True


class CardLine(IndexedLine):
    """One inert line of a published card: the unit of matching and search."""

    class Role(models.TextChoices):
        HEADLINE = "headline"
        OFFER = "offer"
        NEED = "need"
        TOPIC = "topic"

    card = models.ForeignKey(Card, models.CASCADE, related_name="lines")
    role = models.CharField(max_length=16, choices=Role)


class IndexClock(models.Model):
    """The single counter of index versions. Writers lock it, so versions commit in order and readers can catch up."""

    version = models.PositiveBigIntegerField(default=0)


class ModelStatus(models.Model):
    """What a worker last reported about an embedding model, for pages in any process to show."""

    class State(models.TextChoices):
        DOWNLOADING = "downloading"
        REFRESHING = "refreshing"  # stored texts are being embedded and matched again
        READY = "ready"
        UNAVAILABLE = "unavailable"

    name = models.CharField(max_length=255, primary_key=True)
    state = models.CharField(max_length=16, choices=State)
    percent = models.PositiveSmallIntegerField(default=0)
