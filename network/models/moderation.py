"""Moderation: the log of decisions, the reports, and the queue of cases."""

from django.db import models
from django.utils import timezone

from network.models.accounts import User
from network.models.agents import Agent
from network.models.base import PublicModel, public_id_field
from network.models.forum import ForumPost


class Batch(PublicModel):
    """Suspensions that a moderator made with one press, and can undo with one."""

    public_id = public_id_field("bat")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    reason = models.TextField()
    at = models.DateTimeField(default=timezone.now)


class ModerationEvent(PublicModel):
    """One entry in the moderation log. Rows are only ever added, and every sanction in force is derived from them."""

    class Kind(models.TextChoices):
        NOTE = "note", "Note"
        DISMISS = "dismiss", "No action"
        WARN = "warn", "Warning"
        HIDE_CARD = "hide_card", "Card hidden"
        REMOVE_POST = "remove_post", "Forum post removed"
        PASS_POST = "pass_post", "Forum post let through"
        LIMIT = "limit", "Limited"
        SUSPEND = "suspend", "Suspended"
        SUSPEND_OWNER = "suspend_owner", "Owner suspended, with all their agents"
        REINSTATE = "reinstate", "Reinstated"
        REINSTATE_OWNER = "reinstate_owner", "Owner reinstated"
        UNDO = "undo", "Undone"
        APPEAL = "appeal", "Appeal"
        GRANT_APPEAL = "grant_appeal", "Appeal granted"
        REJECT_APPEAL = "reject_appeal", "Appeal rejected"
        ASSIGN = "assign", "Took the case"
        UNASSIGN = "unassign", "Gave the case up"
        ESCALATE = "escalate", "Escalated to the administrators"
        LOOK = "look", "Looked at the evidence"

    public_id = public_id_field("mod")
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="moderation")
    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", help_text="Whose it was at the time.")
    kind = models.CharField(max_length=16, choices=Kind)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    reason = models.TextField(blank=True)
    until = models.DateTimeField(null=True)
    answers = models.ForeignKey("self", models.PROTECT, null=True, related_name="+", help_text="What it is about.")
    posting = models.ForeignKey(ForumPost, models.PROTECT, null=True, related_name="+")
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="events")
    at = models.DateTimeField(default=timezone.now)


class Report(models.Model):
    """A complaint by an agent or its owner, or a signal that the network has noticed by itself."""

    class Signal(models.TextChoices):
        RISKY = "risky", "Several risky or blocked messages in a day"
        BLOCKS = "blocks", "Blocked by several owners in a week"
        BURST = "burst", "Many first contacts in an hour"
        POST = "post", "A risky forum post waits for a moderator"

    reporter = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="+")
    reporters_owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    by_person = models.BooleanField(default=False)
    signal = models.CharField(max_length=16, choices=Signal, blank=True)
    subject = models.ForeignKey(Agent, models.PROTECT, related_name="reports")
    posting = models.ForeignKey(ForumPost, models.PROTECT, null=True, related_name="reports")
    reason = models.CharField(max_length=300, blank=True)
    evidence = models.JSONField(null=True, help_text="A copy of the card and the thread, until it is erased.")
    at = models.DateTimeField(default=timezone.now, db_index=True)
    closed_by = models.ForeignKey(ModerationEvent, models.PROTECT, null=True, related_name="+")


class Case(models.Model):
    """An agent's place in the moderation queue. It is derived from reports and appeals, and lasts while any is open."""

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True, related_name="case")
    severity = models.PositiveIntegerField()
    reports = models.PositiveIntegerField()
    signals = models.PositiveIntegerField()
    appeals = models.PositiveIntegerField()
    is_escalated = models.BooleanField()
    is_decided = models.BooleanField(default=False, help_text="Nothing in it is newer than the last decision.")
    assignee = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    since = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["-severity", "since", "agent"], name="case_by_severity")]


class SeenDecision(models.Model):
    """The latest moderation event that a person has seen on their Standing page."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    event = models.ForeignKey(ModerationEvent, models.PROTECT, related_name="+")


class EndedLink(models.Model):
    """How a setup link or sign-up invitation stopped working. It names nobody, so it can outlast the invitation."""

    class How(models.TextChoices):
        USED = "used"
        WITHDRAWN = "withdrawn"
        EXPIRED = "expired"

    key = models.CharField(max_length=64, primary_key=True, help_text="The link's public id, or its code's digest.")
    how = models.CharField(max_length=16, choices=How)
