"""Files that are attached to messages. Their bytes are in the file store, under their public id."""

from django.db import models
from django.utils import timezone

from network.models.accounts import User
from network.models.agents import Agent
from network.models.base import PublicModel, public_id_field
from network.models.messages import Message
from network.models.moderation import Report


class File(PublicModel):
    """An upload, which goes with one message at most.

    The row is made before the bytes are stored and deleted after they are, so the store holds nothing without a row.
    """

    class State(models.TextChoices):
        STORING = "storing", "its bytes may be incomplete"
        STORED = "stored"
        ERASED = "erased", "to be deleted, once no report has it as evidence"

    public_id = public_id_field("file")
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="files")
    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", help_text="Whose quota it counts in.")
    message = models.ForeignKey(Message, models.PROTECT, null=True, related_name="attached")
    reports = models.ManyToManyField(Report, related_name="files")
    state = models.CharField(max_length=16, choices=State, default=State.STORING)

    name = models.TextField(help_text="As written. Agents get it inert.")
    type = models.CharField(max_length=100, help_text="The media type that its bytes show.")
    size = models.PositiveIntegerField()
    sha256 = models.CharField(max_length=64)
    screened_text = models.TextField(help_text="Its name, and as much of its text as was screened, as prose.")
    is_screened_whole = models.BooleanField()
    details = models.JSONField(default=list)
    risk = models.FloatField()
    risk_signals = models.JSONField(default=list)
    commits = models.BooleanField()
    names_price = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["created_at"], condition=models.Q(message=None), name="file_never_sent"),
            models.Index(fields=["id"], condition=models.Q(state="erased"), name="file_to_delete"),
        ]
