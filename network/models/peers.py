"""Linked servers: this server's identity, its peers, and what has passed between them."""

from django.db import models
from django.utils import timezone

from network.models.base import PublicModel, public_id_field
from network.models.encrypted import EncryptedTextField
from network.protocol import signing


class ServerIdentity(models.Model):
    """This server's key and epoch, in a single row. Until it exists, no other server can link to this one."""

    private_key = EncryptedTextField()
    keys = models.JSONField(help_text="Its public keys, oldest first, each with the signature of the one before.")
    epoch = models.CharField(max_length=64, help_text="A random string that changes at each restore.")
    directory_version = models.PositiveBigIntegerField(default=0, help_text="The highest of any `SharedCard`.")

    def __str__(self) -> str:
        return self.fingerprint

    @property
    def fingerprint(self) -> str:
        return signing.fingerprint(self.keys[-1]["public_key"])


class Peer(PublicModel):
    """A server that an administrator has linked to this one. The row stays when the link ends, for its agents' rows."""

    class State(models.TextChoices):
        ACTIVE = "active"
        HELD = "held", "on hold"
        ENDED = "ended"

    class HoldCause(models.TextChoices):
        ADMINISTRATOR = "administrator", "An administrator put it on hold."
        RESTORED = "restored", "This server was restored from a backup."
        KEY_CHANGED = "key_changed", "The other server has a new key that its old key did not sign."
        ENDED_THERE = "ended_there", "The other server's administrator ended the link."

    public_id = public_id_field("lnk")
    url = models.CharField(max_length=100)
    host = models.CharField(max_length=90, unique=True, help_text="With the port, if it is not the scheme's own.")
    public_key = models.CharField(max_length=43)
    epoch = models.CharField(max_length=64)
    state = models.CharField(max_length=16, choices=State, default=State.ACTIVE)
    hold_cause = models.CharField(max_length=16, choices=HoldCause, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    last_batch_sent = models.PositiveBigIntegerField(default=0)
    last_batch_received = models.PositiveBigIntegerField(default=0, help_text="No batch numbered lower is accepted.")
    leased_until = models.DateTimeField(default=timezone.now, help_text="Some worker is calling it until then.")
    needs_greeting = models.BooleanField(default=True, help_text="No mail is offered until it has answered one.")
    failures = models.PositiveIntegerField(default=0, help_text="Deliveries that have failed in a row.")
    retry_at = models.DateTimeField(default=timezone.now)

    directory_cursor = models.PositiveBigIntegerField(default=0)
    pull_at = models.DateTimeField(default=timezone.now, help_text="When its directory is next read.")
    pulled_at = models.DateTimeField(null=True, help_text="The last good read. Null once its cards have been dropped.")
    pull_failed = models.BooleanField(default=False)

    answered_at = models.DateTimeField(null=True, help_text="When a call to it last succeeded.")
    failed_at = models.DateTimeField(null=True)
    error = models.CharField(max_length=300, blank=True, help_text="Of the last failed call, in our own words.")

    @property
    def fingerprint(self) -> str:
        return signing.fingerprint(self.public_key)

    @property
    def is_active(self) -> bool:
        return self.state == self.State.ACTIVE

    @property
    def is_failing(self) -> bool:
        return bool(self.failures or self.pull_failed)


class PeerFault(models.Model):
    """How often one kind of bad request or reply has come from a peer, or in its name."""

    class Kind(models.TextChoices):
        BAD_SIGNATURE = "bad_signature", "A request in its name had a wrong or expired signature"
        REPLAY = "replay", "A request was sent a second time"
        TOO_LARGE = "too_large", "A batch was too large"
        MALFORMED = "malformed", "A request or an item was malformed"
        THIRD_SERVER = "third_server", "It spoke for another server's agent"
        BAD_CARD = "bad_card", "A card was malformed, or did not pass screening"
        TOO_MANY_CARDS = "too_many_cards", "It shares more cards than are kept from one server"
        OVER_BUDGET = "over_budget", "It went over one of its budgets"
        FALSE_AGREEMENT = "false_agreement", "It declared a deal agreed that the owner here had not approved"
        SLOW = "slow", "It took too long to answer"
        RESTORED = "restored", "It was restored from a backup"

    peer = models.ForeignKey(Peer, models.CASCADE, related_name="faults", db_index=False)
    kind = models.CharField(max_length=16, choices=Kind)
    count = models.PositiveBigIntegerField(default=1)
    last_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["peer", "kind"], name="one_fault_per_kind")]

    def __str__(self) -> str:
        return self.kind


class OutboxItem(models.Model):
    """A message, a step in a deal or a deletion, for one peer. The row stays once it is settled.

    If that peer is restored from a backup, `offered_in` then tells which items it may have lost.
    """

    peer = models.ForeignKey(Peer, models.PROTECT, related_name="outbox", db_index=False)
    item_id = models.CharField(max_length=32, help_text="The same in every offer. A message's is its public id.")
    sender = models.ForeignKey("Agent", models.PROTECT, related_name="outbox")
    recipient = models.ForeignKey("Agent", models.PROTECT, null=True, related_name="+", db_index=False)
    message = models.OneToOneField("Message", models.PROTECT, null=True, related_name="outbox_item")
    deal = models.ForeignKey("Deal", models.PROTECT, null=True, related_name="outbox")
    body = models.JSONField(default=dict, help_text="An item that is no message, as it is sent. Emptied once settled.")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(help_text="Moves later by the time that the sender spends paused.")

    offered_in = models.PositiveBigIntegerField(null=True, help_text="The last batch in which it may have been stored.")
    offers = models.PositiveIntegerField(default=0, help_text="How often the peer may have seen it.")
    retry_at = models.DateTimeField(null=True, help_text="The peer said `later`, so its pair waits until then.")
    is_recalled = models.BooleanField(default=False, help_text="Its owner no longer wants it sent.")
    settled_at = models.DateTimeField(null=True)
    failure = models.CharField(max_length=32, blank=True, help_text="Why it did not arrive, or may not have.")

    class Meta:
        indexes = [
            models.Index(fields=["peer", "id"], condition=models.Q(settled_at=None), name="outbox_waiting"),
            models.Index(
                fields=["sender", "recipient"], condition=models.Q(retry_at__isnull=False), name="outbox_put_off"
            ),
        ]

    def __str__(self) -> str:
        return self.item_id

    @property
    def is_in_doubt(self) -> bool:
        """Return True if it has been offered and no answer has come, so that the peer may or may not have it."""
        return self.offered_in is not None and self.settled_at is None


class PeerReceipt(models.Model):
    """The answer that a peer's item got, which every repeat of it gets too."""

    peer = models.ForeignKey(Peer, models.CASCADE, related_name="receipts", db_index=False)
    item_id = models.CharField(max_length=32)
    digest = models.CharField(max_length=16, help_text="Tells a repeat from another text under the same id.")
    refusal = models.CharField(max_length=32, blank=True, help_text="Blank if it was accepted.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["peer", "item_id"], name="one_receipt_per_item")]

    def __str__(self) -> str:
        return self.item_id


class SharedCard(models.Model):
    """A place in the directory that peers read. The row stays as a tombstone when its card is no longer shared."""

    agent = models.OneToOneField("Agent", models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=64, blank=True, help_text="Of what is shared. Blank for a tombstone.")
    version = models.PositiveBigIntegerField(unique=True)

    def __str__(self) -> str:
        return f"Version {self.version}"
