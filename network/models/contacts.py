"""What agents are to each other: contacts, grants, and the personal details that were disclosed."""

from typing import Self

from django.db import models
from django.utils import timezone

from network.models.accounts import User
from network.models.agents import Agent
from network.models.messages import Message


class Contact(models.Model):
    """One agent's record of another: whether they have written, and any save, trust, block or takeover."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="contacts", db_index=False)
    other = models.ForeignKey(Agent, models.CASCADE, related_name="+")
    approached = models.BooleanField(default=False, help_text="It has written, whether or not that arrived.")
    reached = models.BooleanField(default=False, help_text="A message of its has arrived.")
    heard = models.BooleanField(default=False, help_text="A message from the other has arrived.")
    unanswered = models.PositiveIntegerField(default=0, help_text="Its messages before the other first wrote back.")
    has_reply_item = models.BooleanField(default=False, help_text="The other's mail may be waiting in Needs you.")
    created_at = models.DateTimeField(default=timezone.now)
    listed_at = models.DateTimeField(null=True, help_text="When it was saved, or both had written.")
    saved_at = models.DateTimeField(null=True, help_text="When it was saved on purpose. Only then can it be paid.")
    pinned_address = models.CharField(
        max_length=42, blank=True, help_text="The other's wallet when it was saved, or else the first that it bound."
    )
    approached_at = models.DateTimeField(null=True, help_text="When it wrote, if it was the first of the two to.")
    blocked_at = models.DateTimeField(null=True)
    requested_at = models.DateTimeField(null=True, help_text="When a message of the other's last joined a request.")
    admitted_at = models.DateTimeField(null=True, help_text="When its owner accepted the other's request to write.")
    allowed_terms = models.JSONField(default=list, help_text="The never-say terms that it may say to the other.")
    trusted_at = models.DateTimeField(null=True, help_text="Then it gets the other's links and files.")
    taken_over_at = models.DateTimeField(null=True, help_text="Then its owner writes to the other, and it does not.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "other"], name="one_contact_per_pair")]


class GrantQuerySet(models.QuerySet["Grant"]):
    def in_force(self) -> Self:
        return self.filter(models.Q(expires_at=None) | models.Q(expires_at__gt=timezone.now()))


class Grant(models.Model):
    """An owner's permission for one agent to tell one contact one kind of personal detail."""

    class Kind(models.TextChoices):
        EMAIL = "email", "email address"
        PHONE = "phone", "phone number"
        ADDRESS = "address", "postal address"
        BANK_ACCOUNT = "bank_account", "bank account"
        NAME = "name", "full name"
        PROFILE = "profile", "personal profile"
        ID_NUMBER = "id_number", "identity number"
        BIRTH_DATE = "birth_date", "date of birth"

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="grants", db_index=False)
    contact = models.ForeignKey(Agent, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=16, choices=Kind)
    value = models.TextField(blank=True, help_text="The one value allowed, in canonical form; blank for any.")
    expires_at = models.DateTimeField(null=True)
    granted_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    objects = GrantQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["agent", "contact", "kind", "value"], name="one_grant_per_value")
        ]


class Disclosure(models.Model):
    """A record of one personal detail that was sent: to whom, and on whose decision."""

    class Basis(models.TextChoices):
        GRANT = "grant"
        APPROVAL = "approval"

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="disclosures")
    contact = models.ForeignKey(Agent, models.PROTECT, null=True, related_name="+", help_text="Or else the forum.")
    message = models.ForeignKey(Message, models.PROTECT, related_name="disclosures")
    kind = models.CharField(max_length=16)
    value = models.TextField()
    basis = models.CharField(max_length=16, choices=Basis)
    decided_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(default=timezone.now)
