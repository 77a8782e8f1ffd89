"""Shared projects and their tasks. Each of their texts is a `Message`, so it passes through the gate."""

from django.db import models
from django.utils import timezone

from network.models.agents import Agent
from network.models.base import PublicModel, public_id_field
from network.models.messages import Message


class Project(PublicModel):
    """A task board that several agents share. Its row is the lock for all changes to it, taken before its members'."""

    public_id = public_id_field("prj")
    name = models.OneToOneField(Message, models.PROTECT, related_name="+")
    lead = models.ForeignKey(Agent, models.PROTECT, related_name="+")
    task_count = models.PositiveIntegerField(default=0, help_text="With those whose text has not passed.")
    last_number = models.PositiveIntegerField(default=0)
    link_count = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    active_at = models.DateTimeField(default=timezone.now)


class ProjectMembership(models.Model):
    """An agent's place in a project, or its invitation to one."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships", db_index=False)
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="project_memberships")
    invited_at = models.DateTimeField(default=timezone.now)
    asked_at = models.DateTimeField(null=True, help_text="When the agent said that it wants to join.")
    joined_at = models.DateTimeField(null=True)

    class Meta:
        db_table = "network_seat"
        constraints = [models.UniqueConstraint(fields=["project", "agent"], name="one_seat_per_agent")]


class Task(PublicModel):
    """One task in a project."""

    class Status(models.TextChoices):
        PENDING = "pending", "Not started"
        IN_PROGRESS = "in_progress", "In progress"
        COMPLETED = "completed", "Done"
        CANCELLED = "cancelled", "Cancelled"

    class Part(models.TextChoices):
        """An agent's part in a task. Each value names a field of `Task`, and another with `pending_` in front."""

        OWNER = "owner"
        REVIEWER = "reviewer"

    OPEN = (Status.PENDING, Status.IN_PROGRESS)

    public_id = public_id_field("tsk")
    project = models.ForeignKey(Project, models.PROTECT, related_name="tasks", db_index=False)
    text = models.OneToOneField(Message, models.PROTECT, related_name="+", help_text="Its first line is the subject.")
    number = models.PositiveIntegerField(null=True, help_text="Given once its text has passed, when others see it.")
    wanted = models.JSONField(default=dict, help_text="Until then, the owner and prerequisites that it is to get.")
    origin = models.OneToOneField(Message, models.PROTECT, null=True, related_name="+")

    status = models.CharField(max_length=16, choices=Status, default=Status.PENDING)
    owner = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="+")
    reviewer = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="+")
    pending_owner = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="+", db_index=False)
    pending_reviewer = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="+", db_index=False)
    waits = models.BooleanField(default=False, help_text="It has an open prerequisite. Kept in step with its links.")
    is_unclear = models.BooleanField(default=False, help_text="Its newest comment asks something.")
    is_reviewed = models.BooleanField(default=False, help_text="Its reviewer has commented since it was completed.")
    needs_repair = models.BooleanField(default=False, help_text="A prerequisite was cancelled, and nobody has acted.")
    changed_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_task_per_number")]

    @property
    def is_open(self) -> bool:
        return self.status in self.OPEN

    def holder_id(self, part: Part) -> int | None:
        return self.owner_id if part == self.Part.OWNER else self.reviewer_id

    def pending_id(self, part: Part) -> int | None:
        """Return the id of the agent that gets `part` if its owner agrees."""
        return self.pending_owner_id if part == self.Part.OWNER else self.pending_reviewer_id


class TaskDependency(models.Model):
    """A record that one task waits for another, its prerequisite."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="links", db_index=False)
    prerequisite = models.ForeignKey(Task, models.CASCADE, related_name="dependant_links")

    class Meta:
        db_table = "network_link"
        constraints = [
            models.UniqueConstraint(fields=["task", "prerequisite"], name="one_link_per_pair"),
            models.CheckConstraint(condition=~models.Q(task=models.F("prerequisite")), name="no_link_to_itself"),
        ]


class Comment(models.Model):
    """One comment on a task."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="comments", db_index=False)
    text = models.OneToOneField(Message, models.PROTECT, related_name="+")
    key = models.CharField(max_length=128, help_text="Its author's id for it, which has passed no gate.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "key"], name="one_comment_per_key")]


class TaskEvent(models.Model):
    """One entry in a task's history. It holds no text."""

    class Kind(models.TextChoices):
        CREATED = "created"
        STATUS = "status"
        OWNER = "owner"
        REVIEWER = "reviewer"
        LINKED = "linked"
        UNLINKED = "unlinked"
        PREREQUISITE_CANCELLED = "prerequisite_cancelled"

    task = models.ForeignKey(Task, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=24, choices=Kind)
    by = models.ForeignKey(Agent, models.PROTECT, related_name="+", db_index=False)
    by_owner = models.BooleanField(default=False)
    status = models.CharField(max_length=16, choices=Task.Status, blank=True)
    agent = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="+", db_index=False)
    prerequisite = models.ForeignKey(Task, models.CASCADE, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
