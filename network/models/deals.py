"""Deals between two agents: the versions of their terms, the people behind them, and what has been done."""

from typing import ClassVar, NamedTuple

from django.db import models
from django.utils import timezone

from network.models.accounts import User
from network.models.agents import Agent
from network.models.base import PublicModel, public_id_field

WHOLE = 0  # the number of the one part of terms that have no milestones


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
        "Terms", models.PROTECT, null=True, related_name="+", help_text="The terms that stand, or the last to arrive."
    )
    amendment = models.OneToOneField(
        "Terms", models.PROTECT, null=True, related_name="+", help_text="Terms that wait to replace agreed ones."
    )
    project = models.OneToOneField("Project", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    agreed_at = models.DateTimeField(null=True, help_text="When the terms that stand were agreed.")

    @property
    def is_final(self) -> bool:
        """Return True if the deal is agreed or withdrawn. After a decline, its agents may try other terms."""
        return self.status in (self.Status.AGREED, self.Status.WITHDRAWN)

    @property
    def is_linked(self) -> bool:
        """Return True if one of its agents is on a linked server."""
        return self.proposer.is_remote or self.counterparty.is_remote

    @property
    def is_ordered_here(self) -> bool:
        """Return True if this server numbers its versions and declares it agreed. That is the first proposer's."""
        return not self.proposer.is_remote

    @property
    def on_offer(self) -> "Terms | None":
        """Return the terms that wait for an owner's approval, if any do."""
        return self.current if self.status == self.Status.OPEN else self.amendment

    def other_than(self, agent: Agent) -> Agent:
        return self.counterparty if self.proposer_id == agent.pk else self.proposer


class Part(NamedTuple):
    """What can be marked as delivered or paid: a milestone, or the whole of terms that have none."""

    what: str
    amount: str
    currency: str
    per: str
    date: str | None

    def heading(self, length: int) -> str:
        """Return its words on one line, ending in an ellipsis if they had to be cut to this length."""
        line = " ".join(self.what.split())
        return line if len(line) <= length else f"{line[: length - 1].rstrip()}…"


class Terms(models.Model):
    """One version of a deal. It travels as a message, and counts from the moment that message is delivered."""

    class Per(models.TextChoices):
        TOTAL = "total"
        HOUR = "hour"
        DAY = "day"
        MONTH = "month"

    ERASED: ClassVar[dict[str, object]] = {
        "what": "",
        "amount": "",
        "currency": "",
        "per": Per.TOTAL,
        "due_date": None,
        "milestones": [],
    }

    deal = models.ForeignKey(Deal, models.CASCADE, related_name="versions")
    version = models.PositiveIntegerField(null=True, help_text="Given at delivery.")
    announced_version = models.PositiveIntegerField(
        null=True, help_text="The version that a linked server has given them, if the deal is that server's to order."
    )
    amends = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", help_text="The agreed terms that these would replace."
    )
    proposed_by = models.ForeignKey(Agent, models.PROTECT, related_name="+")
    what = models.TextField(help_text="As written. Agents get it inert.")
    amount = models.CharField(max_length=24, help_text="A decimal number, kept as text so that it stays exact.")
    currency = models.CharField(max_length=5)
    per = models.CharField(max_length=8, choices=Per, default=Per.TOTAL)
    due_date = models.DateField(null=True)
    milestones = models.JSONField(default=list, help_text="The what, amount and date of each, as text.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["deal", "version"], name="one_terms_per_version")]

    @property
    def whole(self) -> Part:
        due = self.due_date.isoformat() if self.due_date else None
        return Part(self.what, self.amount, self.currency, self.per, due)

    @property
    def numbered_milestones(self) -> dict[int, Part]:
        return {
            number: Part(each["what"], each["amount"], self.currency, self.Per.TOTAL, each["date"])
            for number, each in enumerate(self.milestones, 1)
        }

    @property
    def parts(self) -> dict[int, Part]:
        return self.numbered_milestones or {WHOLE: self.whole}


class Party(models.Model):
    """What an owner adds to their side's approval of one version. It takes effect only if that version is agreed."""

    LEDGER_KIND = "contact"  # of contact details that are more than the kinds of detail which screening knows

    terms = models.ForeignKey(Terms, models.CASCADE, related_name="parties", db_index=False)
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="+")
    given_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    name = models.TextField(blank=True)
    contact = models.TextField(blank=True, help_text="No agent ever gets this, or the name.")
    trusts = models.BooleanField(default=False, help_text="The owner chose to trust the other agent.")
    shared_at = models.DateTimeField(null=True, help_text="From then on, the other side's people see it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["terms", "agent"], name="one_party_per_side")]

    def __str__(self) -> str:
        return f"Party {self.pk}"


class Mark(models.Model):
    """One side's word that a part of a deal is delivered or paid, and what the other side's owner said to that."""

    class Kind(models.TextChoices):
        DELIVERED = "delivered"
        PAID = "paid"

    class Status(models.TextChoices):
        MARKED = "marked"
        CONFIRMED = "confirmed"
        DISPUTED = "disputed"
        TAKEN_BACK = "taken_back"

    STANDING = (Status.MARKED, Status.CONFIRMED)

    deal = models.ForeignKey(Deal, models.CASCADE, related_name="marks")
    terms = models.ForeignKey(Terms, models.CASCADE, related_name="marks", help_text="The last that had its part.")
    number = models.PositiveSmallIntegerField(help_text="Of its part in those terms.")
    kind = models.CharField(max_length=16, choices=Kind)
    status = models.CharField(max_length=16, choices=Status, default=Status.MARKED)
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="+", help_text="The side that made it.")
    by_owner = models.BooleanField()
    decision = models.OneToOneField("Decision", models.SET_NULL, null=True, related_name="mark")
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["terms", "number", "kind"],
                condition=models.Q(status__in=["marked", "confirmed"]),
                name="one_standing_mark",
            )
        ]

    def __str__(self) -> str:
        return self.kind

    @property
    def part(self) -> Part:
        return self.terms.parts[self.number]

    @property
    def subject(self) -> str:
        """Return how a sentence names what was marked, without anybody's words."""
        return "the whole deal" if self.number == WHOLE else f"milestone {self.number}"
