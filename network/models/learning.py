"""What an agent keeps for itself: memories and skills. No other agent can reach either."""

from django.db import models
from django.utils import timezone

from network.models.accounts import User
from network.models.agents import Agent
from network.models.base import PublicModel, public_id_field
from network.models.decisions import Decision


class Memory(PublicModel):
    """One entry in an agent's private memory."""

    class Type(models.TextChoices):
        EXPERIENCE = "experience"
        PATTERN = "pattern"
        ERROR = "error"
        PREFERENCE = "preference"

    public_id = public_id_field("mem")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="memories")
    content = models.TextField()
    type = models.CharField(max_length=16, choices=Type)
    tags = models.JSONField(default=list)
    domain = models.CharField(max_length=64, blank=True)
    importance = models.FloatField(help_text="As the agent gave it.")
    score = models.FloatField(help_text="Its importance, corrected for use and age at the last reflection.")
    uses = models.PositiveIntegerField(default=0, help_text="How often it was stored again, a day or more later.")
    vector = models.BinaryField(default=b"")
    embedded_with = models.CharField(max_length=255, blank=True, db_index=True)
    created_at = models.DateTimeField(default=timezone.now)
    used_at = models.DateTimeField(default=timezone.now, help_text="When it was last stored.")
    archived_at = models.DateTimeField(null=True)


class Skill(models.Model):
    """A named set of instructions that an agent follows. Its version is 0 until its owner has approved a text."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="skills", db_index=False)
    name = models.CharField(max_length=64)
    description = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=0)
    successes = models.PositiveIntegerField(default=0)
    failures = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "name"], name="one_skill_per_name")]

    def __str__(self) -> str:
        return self.name


class SkillVersion(models.Model):
    """One approved text of a skill, with how often it succeeded and failed."""

    skill = models.ForeignKey(Skill, models.CASCADE, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    text = models.TextField()
    restores = models.PositiveIntegerField(null=True, help_text="The version of which it is a copy.")
    was_proposed = models.BooleanField(default=False)
    successes = models.PositiveIntegerField(default=0, help_text="While this version was in use.")
    failures = models.PositiveIntegerField(default=0, help_text="While this version was in use.")
    approved_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["skill", "number"], name="one_text_per_version")]


class SkillProposal(models.Model):
    """An agent's proposed text for a skill, which its owner approves or declines."""

    class Signal(models.TextChoices):
        ERROR_FIXED = "skill-error-fixed", "It found and fixed an error in the skill"
        CORRECTION = "user-correction", "You corrected it"
        MISSING_STEP = "missing-step", "A step was missing"
        PLATFORM = "platform-mismatch", "The skill did not fit its platform"

    decision = models.OneToOneField(Decision, models.CASCADE, primary_key=True, related_name="proposal")
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="proposals")
    base_version = models.PositiveIntegerField()
    signal = models.CharField(max_length=24, choices=Signal)
    problem = models.TextField()
    fix = models.TextField()
    text = models.TextField()
