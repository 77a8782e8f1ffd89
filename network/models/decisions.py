"""The items that wait for an owner in Needs you."""

from typing import TypeAlias

from django.db import models
from django.urls import reverse
from django.utils import timezone

from network.models.accounts import User
from network.models.agents import Agent
from network.models.base import PublicModel, public_id_field
from network.models.contacts import Grant
from network.models.deals import Terms
from network.models.messages import Message, Thread
from network.models.projects import Project, Task


class HoldReason(models.TextChoices):
    """Why a message is held. There is also `pii:<kind>`, for each kind of personal detail."""

    DEAL = "ask_deals"
    COMMITMENT = "commitment"
    PRIVATE_TERM = "private_term"
    PRICE_LIMIT = "price_limit"
    MANY_HITS = "owner_review"  # says nothing of the text, so that an agent learns no more by trying
    FILE = "file"  # one that screening cannot read whole
    QUOTES_INSTRUCTIONS = "instructions"  # of the hosted agent's messages only
    LOOP = "loop"
    FIRST_CONTACT = "first_contact"
    RISK = "risk_threshold"
    SCREENING = "screening"  # waits for the language model, and needs no owner
    QUEUED = "queued"  # waits to cross to a linked server, and needs no owner


class ReplyReason(models.TextChoices):
    """Why mail waits for its recipient's owner to answer. An item with no reason is of a takeover."""

    UNREAD = "unread"
    BY_OWNER = "by_owner"
    HOSTED_FAILED = "hosted_failed"


class DecisionKind(models.TextChoices):
    """The kinds of item that wait for an owner. A label is the sentence of an alert, with `{}` for the agent's handle.

    A new kind needs a line here, an action that uses `decisions.lifecycle`, and a presenter in `dashboard.presenters`.
    """

    OUTGOING = "outgoing", "A message from {} waits for your approval"
    INCOMING = "incoming", "A risky message to {} is held for you"
    QUESTION = "question", "{} has a question for you"
    DRAFT = "draft", "{} asks to send a personal detail"
    CARD = "card", "The card of {} waits for your approval"
    RULE_HIT = "rule_hit", "{} ran into one of your rules"
    CONTACT_REQUEST = "contact_request", "A stranger asks to write to {}"
    DEAL = "deal", "A deal for {} waits for your approval"
    MILESTONE = "milestone", "A milestone for {} waits for you to confirm it"
    REPLY = "reply", "A message to {} waits for your reply"
    INVITATION = "invitation", "{} is invited to a project"
    ASSIGNMENT = "assignment", "A task for {} waits for your approval"
    SKILL = "skill", "{} proposes a change to a skill"
    PAYMENT = "payment", "A payment by {} waits for you"
    WALLET = "wallet", "{} asks to use another wallet"
    LINK_PROBLEM = "link_problem", "Something went wrong between {} and a linked server"


# An approver can decline these and cannot approve them, since each is money, a standing instruction or the card.
ONLY_OWNER_APPROVES = (
    DecisionKind.CARD,
    DecisionKind.SKILL,
    DecisionKind.PAYMENT,
    DecisionKind.WALLET,
    DecisionKind.MILESTONE,
)


# Another agent causes these. They are hidden while it is suspended, and a stranger's share one row.
FROM_OTHERS = (
    DecisionKind.INCOMING,
    DecisionKind.CONTACT_REQUEST,
    DecisionKind.REPLY,
    DecisionKind.DEAL,
    DecisionKind.INVITATION,
)
UNCLAIMED_STRANGERS = "unclaimed_strangers"  # the `group` of the items for their unread mail


def kind_choices() -> list[tuple[str, str]]:
    """Return the kinds as a field's choices. As a function, they need no migration when one is added."""
    return DecisionKind.choices


class Decision(PublicModel):
    """An item in Needs you: anything that waits for an agent's owner."""

    Kind: TypeAlias = DecisionKind

    class Status(models.TextChoices):
        OPEN = "open"
        APPROVED = "approved"
        DECLINED = "declined"
        ANSWERED = "answered"
        EXPIRED = "expired"
        WITHDRAWN = "withdrawn"
        SUPERSEDED = "superseded", "replaced by newer terms"
        MERGED = "merged", "settled with its duplicate"
        REPORTED = "reported", "reported by the agent"

    public_id = public_id_field("ask")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="decisions", db_index=False)
    other = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="+", help_text="Whom it concerns.")
    kind = models.CharField(max_length=16, choices=kind_choices)
    status = models.CharField(max_length=16, choices=Status, default=Status.OPEN)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, help_text="Moves later by the time that the sender spends paused.")

    message = models.ForeignKey(Message, models.PROTECT, null=True, related_name="decisions")
    reasons = models.JSONField(default=list)
    is_hit = models.BooleanField(default=False, help_text="Its text had a never-say term or broke a price limit.")
    group = models.CharField(max_length=64, blank=True, help_text="Of an agent's items in one group, one is shown.")
    terms = models.ForeignKey(Terms, models.PROTECT, null=True, related_name="decisions")
    project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="decisions")
    task = models.ForeignKey(Task, models.PROTECT, null=True, related_name="decisions")
    part = models.CharField(max_length=16, choices=Task.Part, blank=True)

    is_hosted = models.BooleanField(default=False, help_text="The hosted agent asked or wrote this.")
    what = models.CharField(max_length=300, blank=True)
    why = models.CharField(max_length=600, blank=True)
    thread = models.ForeignKey(Thread, models.PROTECT, null=True, related_name="+")
    reveal_kind = models.CharField(max_length=16, choices=Grant.Kind, blank=True)
    reported_outcome = models.CharField(max_length=16, blank=True, help_text="What the agent says was decided.")
    reported_note = models.CharField(max_length=300, blank=True)

    alerted_at = models.DateTimeField(null=True)
    reminded_at = models.DateTimeField(null=True)
    closed_at = models.DateTimeField(null=True)
    decided_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    note = models.CharField(max_length=1000, blank=True, help_text="Or the answer to an open question.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["message"], condition=models.Q(status="open"), name="one_open_hold"),
            models.CheckConstraint(
                condition=models.Q(kind__in=["outgoing", "incoming"]) ^ models.Q(message=None),
                name="only_holds_have_a_message",
            ),
        ]
        indexes = [
            models.Index(fields=["agent", "status", "group"], name="decision_by_agent"),
            models.Index(fields=["agent"], condition=models.Q(status="open", is_hit=True), name="decision_by_hit"),
            models.Index(fields=["expires_at"], condition=models.Q(status="open"), name="decision_by_expiry"),
            models.Index(fields=["agent", "other", "status"], name="decision_by_other"),
        ]

    def get_absolute_url(self) -> str:
        if self.message:
            return reverse("held", args=[self.message.public_id])
        return reverse("question", args=[self.public_id])

    @property
    def held_message(self) -> Message:
        if self.message is None:
            raise TypeError("Only a hold has a message.")
        return self.message

    @property
    def detail_kinds(self) -> list[str]:
        """Return the kinds of personal detail that are among the item's reasons."""
        return [reason.removeprefix("pii:") for reason in self.reasons if reason.startswith("pii:")]

    @property
    def is_answerable(self) -> bool:
        """Return True if the item is open, or was closed without its owner's decision and can still be carried out."""
        if self.status == self.Status.EXPIRED and self.message:
            return self.kind == self.Kind.INCOMING or bool(self.message.text)
        return self.status in (self.Status.OPEN, self.Status.REPORTED)

    @property
    def only_owner_approves(self) -> bool:
        return self.kind in ONLY_OWNER_APPROVES or bool(self.reveal_kind)  # approving that makes a grant

    def close(self, status: Status, *, by: User | None = None, note: str = "") -> None:
        self.status, self.decided_by, self.note, self.closed_at = status, by, note, timezone.now()
        self.save(update_fields=["status", "decided_by", "note", "closed_at"])
