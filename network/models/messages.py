"""Messages, and the threads that they are in."""

from copy import copy
from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.db import models
from django.utils import timezone

from network.models.accounts import Role, User
from network.models.agents import Agent
from network.models.base import PublicModel, public_id_field

if TYPE_CHECKING:
    from network.protocol.analysis import ScreenedText


class Thread(PublicModel):
    """A conversation between two agents."""

    public_id = public_id_field("thr")
    starter = models.ForeignKey(Agent, models.PROTECT, related_name="+")
    peer = models.ForeignKey(Agent, models.PROTECT, related_name="+")
    delivered_count = models.PositiveIntegerField(default=0)
    started_at = models.DateTimeField(null=True, help_text="Its first delivery, if that is known.")
    active_at = models.DateTimeField(default=timezone.now, help_text="Its start, or its latest delivery.")

    def other_than(self, agent: Agent) -> Agent:
        return self.peer if self.starter_id == agent.pk else self.starter


class Message(PublicModel):
    """A text for one agent; or for a project or the forum, with no recipient; or a notice, with no sender."""

    class Kind(models.TextChoices):
        INTRO = "intro"
        MESSAGE = "message"
        PROPOSAL = "proposal"
        CLOSE = "close"
        NOTICE = "notice"
        PROJECT_NAME = "project_name"
        TASK = "task"
        COMMENT = "comment"
        POST = "post"
        REPLY = "reply"

    class State(models.TextChoices):
        WITH_SENDER = "with_sender", "waiting for its sender's owner"
        DECLINED = "declined", "declined by its sender's owner"
        EXPIRED = "expired", "never answered by its sender's owner"
        MERGED = "merged", "a duplicate of one that its sender's owner sent"
        SCREENING = "screening", "waiting for the extraction model, or behind a message that is"
        WITH_RECIPIENT = "with_recipient", "waiting for its recipient's owner"
        REQUESTED = "requested", "a stranger's, waiting for its recipient's owner to accept the stranger"
        WITH_MODERATORS = "with_moderators", "risky, and waiting for the forum's moderators"
        DELETED = "deleted", "taken off the forum by its sender's owner"
        DISCARDED = "discarded", "discarded by its recipient's owner"
        WITHDRAWN = "withdrawn", "something came between while it waited"
        DELIVERED = "delivered"
        HIDDEN = "hidden", "delivered, and taken out of the inbox unread while its sender is suspended"
        SHARED = "shared", "open to those for whom it was written"
        QUEUED = "queued", "waiting to cross to a linked server"
        UNDELIVERABLE = "undeliverable", "refused by a linked server, or never got there"
        UNCONFIRMED = "unconfirmed", "offered to a linked server, which may not have it"

    # A message's content, with the value that each field has once it is erased. Erasing, digests, copies, the inbox
    # and the export all follow these, so a new part of a message is named here and nowhere else.
    WRITTEN = {"text": "", "files": []}  # what its sender supplied. The files' bytes are erased by `content`
    ANALYSIS = {"inert_text": "", "altered": [], "extract": {}, "details": [], "risk": 0, "risk_signals": []}
    ERASED = {**WRITTEN, **ANALYSIS}

    public_id = public_id_field("msg")
    thread = models.ForeignKey(Thread, models.PROTECT, null=True, related_name="messages", db_index=False)
    sender = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="sent", db_index=False)
    recipient = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="received", db_index=False)
    kind = models.CharField(max_length=16, choices=Kind)
    state = models.CharField(max_length=16, choices=State)
    seq = models.PositiveBigIntegerField(null=True, help_text="Its place in the recipient's inbox, given at delivery.")

    text = models.TextField(blank=True, help_text="As written. Only owners see it.")
    files = models.JSONField(default=list, help_text="The id, name, type, size and SHA-256 of each that is attached.")
    inert_text = models.TextField(blank=True)
    altered = models.JSONField(null=True, help_text="How the inert text differs. Null where that was not recorded.")
    extract = models.JSONField(default=dict)
    details = models.JSONField(default=list, help_text="The personal details in it, each a kind and a value.")
    risk = models.FloatField(default=0)
    risk_signals = models.JSONField(default=list)
    notice = models.JSONField(null=True)
    terms = models.OneToOneField("Terms", models.SET_NULL, null=True, related_name="message")
    project = models.ForeignKey("Project", models.PROTECT, null=True, related_name="texts", db_index=False)
    original = models.ForeignKey("self", models.PROTECT, null=True, related_name="copies", db_index=False)
    about = models.CharField(max_length=32, blank=True, help_text="The public id of a task or a project.")
    by_owner = models.BooleanField(default=False)
    stand_in = models.BooleanField(default=False, help_text="The server wrote it from the sender's card.")
    hosted = models.BooleanField(default=False, help_text="The server's hosted agent wrote it for the sender.")

    # These let the server recognise a retry, and answer it as it answered the first try.
    key_digest = models.CharField(max_length=64, blank=True)
    content_digest = models.CharField(max_length=64, blank=True)
    controls_version = models.PositiveIntegerField(default=0)
    first_hold_reason = models.CharField(max_length=32, blank=True)
    first_altered = models.JSONField(default=list)
    recipient_was_away = models.BooleanField(default=False)

    created_at = models.DateTimeField(default=timezone.now)
    approved_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    approved_as = models.CharField(max_length=16, choices=Role, blank=True, help_text="The role of who approved it.")
    is_edited = models.BooleanField(default=False, help_text="Whoever approved it changed its text first.")
    approved_for = models.JSONField(
        null=True, help_text="Of text for a project: the ids of the readers that were named."
    )
    approved_at = models.DateTimeField(null=True)
    queued_at = models.DateTimeField(null=True, help_text="When it began to wait for the extraction model.")
    claimed_until = models.DateTimeField(null=True, help_text="Some worker is asking the model about it until then.")
    checked_at = models.DateTimeField(null=True, help_text="When the model was done with it, or was given up on.")
    released_at = models.DateTimeField(null=True)
    delivered_at = models.DateTimeField(null=True)
    is_unread = models.BooleanField(default=False, help_text="No inbox reply has carried it, except to a peek.")
    opened_at = models.DateTimeField(null=True, help_text="When a person opened its conversation while it was unread.")
    needs_crowd_check = models.BooleanField(default=False, help_text="Nobody asked for it: compare it with others.")
    tell_owner_at = models.DateTimeField(null=True, help_text="When it enters Needs you, if it is still unread.")

    screened: "ScreenedText | None" = None  # a text that has just been set. A stored one is screened afresh

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["recipient", "seq"], name="one_message_per_seq"),
            models.UniqueConstraint(
                fields=["sender", "key_digest"], condition=~models.Q(key_digest=""), name="one_message_per_key"
            ),
            models.CheckConstraint(
                condition=models.Q(state="delivered") ^ models.Q(seq=None), name="only_delivered_messages_have_a_seq"
            ),
        ]
        indexes = [
            models.Index(fields=["thread", "delivered_at"], name="message_by_thread"),
            models.Index(fields=["sender", "content_digest"], name="message_by_content"),
            models.Index(fields=["sender", "created_at"], name="message_by_time"),
            models.Index(
                fields=["thread", "queued_at"], condition=models.Q(state="screening"), name="message_in_queue"
            ),
            models.Index(fields=["project"], condition=models.Q(project__isnull=False), name="message_by_project"),
            models.Index(fields=["original"], condition=models.Q(original__isnull=False), name="message_by_original"),
            models.Index(
                fields=["tell_owner_at"], condition=models.Q(tell_owner_at__isnull=False), name="message_to_tell"
            ),
            models.Index(fields=["id"], condition=models.Q(needs_crowd_check=True), name="message_to_compare"),
        ]

    @classmethod
    def kind_for(cls, given: str | None, thread_id: str | None) -> str:
        """Return the kind of a message to one agent. Without a kind or a thread, it is an introduction."""
        return given or (cls.Kind.MESSAGE if thread_id else cls.Kind.INTRO)

    @property
    def author(self) -> Agent:
        if self.sender is None:
            raise TypeError("A notice has no author.")
        return self.sender

    @property
    def addressee(self) -> Agent:
        if self.recipient is None:
            raise TypeError("Text for many has no one recipient.")
        return self.recipient

    @property
    def is_for_forum(self) -> bool:
        return self.kind in (self.Kind.POST, self.Kind.REPLY)

    @property
    def detail_keys(self) -> list[tuple[str, str]]:
        return [(detail["kind"], detail["value"]) for detail in self.details]

    @property
    def written(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.WRITTEN}

    @property
    def file_ids(self) -> list[str]:
        return [file["id"] for file in self.files]

    @property
    def file_digests(self) -> list[str]:
        """Return what tells its files from others, even when they have been uploaded afresh."""
        return [f"{file['sha256']} {file['name']}" for file in self.files]

    def time_for(self, agent: Agent) -> datetime:
        """Return the time to show `agent`. A sender sees when it wrote, since delivery would reveal a release."""
        return self.created_at if self.sender_id == agent.pk else self.delivered_at or self.created_at

    def move_to(self, state: State, hold_reason: str = "") -> None:
        """Set the state. A new message also keeps the reason, so that every retry gets the same receipt."""
        self.first_hold_reason = self.first_hold_reason if self.state else hold_reason
        self.state = state

    def erase(self, state: State) -> None:
        """Empty the message's content, and move it to `state`. The caller saves it."""
        self.state = state
        for field, empty in self.ERASED.items():
            setattr(self, field, copy(empty))
