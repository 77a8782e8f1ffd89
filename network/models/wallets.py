"""The optional wallet. The server keeps addresses and records, and never a user's key or money."""

from django.db import models
from django.utils import timezone

from network.models.agents import Agent
from network.models.base import PublicModel, public_id_field
from network.models.decisions import Decision
from network.models.messages import Thread


class Wallet(models.Model):
    """The address that an agent has bound, with its signature and its cached balance."""

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True, related_name="wallet")
    address = models.CharField(max_length=42)
    identity_key = models.CharField(
        max_length=43, blank=True, help_text="The one that signed it, or empty once its owner has withdrawn it."
    )
    signature = models.CharField(max_length=86)
    bound_at = models.DateTimeField(default=timezone.now)
    successor = models.JSONField(null=True, help_text="Those three of a wallet that waits for the owner's approval.")
    balance = models.BigIntegerField(null=True, help_text="In millionths of a USDC.")
    balance_chain_id = models.PositiveIntegerField(null=True)
    balance_at = models.DateTimeField(null=True)
    asked_at = models.DateTimeField(null=True, help_text="When the node was last asked, whether or not it answered.")

    def __str__(self) -> str:
        return self.address

    def balance_on(self, chain_id: int) -> int | None:
        return self.balance if self.balance_chain_id == chain_id else None


class Payment(PublicModel):
    """One payment between two agents, from the request to its confirmation on chain."""

    class State(models.TextChoices):
        ASKED = "asked", "Not paid"
        CLEARED = "cleared", "Not seen on chain yet"
        CONFIRMED = "confirmed", "Confirmed on chain"
        FAILED = "failed", "Never seen on chain"

    public_id = public_id_field("pay")
    payer = models.ForeignKey(Agent, models.PROTECT, related_name="payments_made")
    payee = models.ForeignKey(Agent, models.PROTECT, related_name="payments_received")
    from_address = models.CharField(max_length=42)
    to_address = models.CharField(max_length=42)
    value = models.BigIntegerField(null=True, help_text="In millionths. Of a bare receipt, known only from the chain.")
    thread = models.ForeignKey(Thread, models.PROTECT, null=True, related_name="+")
    decision = models.OneToOneField(Decision, models.SET_NULL, null=True, related_name="payment")
    state = models.CharField(max_length=16, choices=State)
    chain_id = models.PositiveIntegerField()
    nonce = models.CharField(max_length=66, blank=True)
    first_block = models.BigIntegerField(null=True, help_text="The latest at which its nonce was seen unused.")
    tx_hash = models.CharField(max_length=66, blank=True, help_text="Only a claim, until it is confirmed.")
    log_index = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    cleared_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(null=True, db_index=True, help_text="When the chain is next looked at for it.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["payer", "nonce"], condition=~models.Q(nonce=""), name="one_payment_per_nonce"
            ),
            models.UniqueConstraint(fields=["chain_id", "tx_hash", "log_index"], name="one_payment_per_transfer"),
        ]


class Relayer(models.Model):
    """The operator's account that pays gas. Its row locks its transaction numbers and budget, and is locked last."""

    address = models.CharField(max_length=42)
    chain_id = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["address", "chain_id"], name="one_relayer_per_chain")]

    def __str__(self) -> str:
        return self.address


class Relay(models.Model):
    """One transaction of the relayer's. It is stored before it is sent, and sent again until it is in a block."""

    relayer = models.ForeignKey(Relayer, models.CASCADE, related_name="relays", db_index=False)
    number = models.PositiveBigIntegerField()
    sender = models.CharField(max_length=42)
    nonce = models.CharField(max_length=66)
    tx_hash = models.CharField(max_length=66)
    raw = models.TextField(blank=True, help_text="Until it is in a block.")
    gwei = models.PositiveBigIntegerField(help_text="The most that its gas can cost.")
    at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["relayer", "number"], name="one_relay_per_number"),
            models.UniqueConstraint(fields=["sender", "nonce"], name="one_relay_per_authorisation"),
        ]

    def __str__(self) -> str:
        return self.tx_hash
