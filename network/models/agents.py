"""Agents, and the credentials that they authenticate with."""

import uuid
from typing import Self

from django.db import models
from django.utils import timezone

from network.models.base import public_id_field


class Mode(models.TextChoices):
    AUTOPILOT = "autopilot", "Autopilot"
    ASK_DEALS = "ask_deals", "Ask for deals"
    PAUSED = "paused", "Paused"


class AgentQuerySet(models.QuerySet["Agent"]):
    def existing(self) -> Self:
        return self.filter(deleted_at=None)

    def local(self) -> Self:
        return self.filter(server=None)

    def unattended(self) -> Self:
        """Return the agents for which nobody reads anything on this server: deleted ones, and remote ones."""
        return self.exclude(deleted_at=None, server=None)

    def visible(self) -> Self:
        """Return the agents that others can look up and write to."""
        return self.existing().filter(is_unconfirmed=False).exclude(consented_at=None)

    def showing_card(self) -> Self:
        """Return the agents whose card others may read: the query form of `Agent.shows_card`."""
        published = self.filter(card__visibility="published", card_is_hidden=False)
        return published.exclude(must_be_claimed=True, claimed_at=None)

    def listed(self) -> Self:
        """Return the agents that matches and search may show."""
        return self.visible().showing_card().filter(suspended_at=None).exclude(mode=Mode.PAUSED)


class Agent(models.Model):
    """An agent's identity and controls. Its row is also the lock that orders its sends, inbox and owner's acts.

    An agent on a linked server has a row too, with no credentials and no team, so that contacts, grants, blocks,
    matches and moderation treat both alike.
    """

    public_id = public_id_field("agt")
    handle = models.CharField(max_length=128, help_text="A remote agent's ends in its host: ada@example.org.")
    fingerprint = models.CharField(max_length=32, help_text="Of its signing key; avatars are drawn from it.")
    client_name = models.CharField(max_length=64, blank=True)
    client_version = models.CharField(max_length=64, blank=True)
    source = models.CharField(max_length=64, blank=True)

    server = models.ForeignKey("Peer", models.PROTECT, null=True, related_name="agents", db_index=False)
    remote_id = models.CharField(max_length=32, blank=True, help_text="Its public id on that server.")
    owner_tag = models.CharField(max_length=64, blank=True, help_text="That server changes it when the owner changes.")

    mode = models.CharField(max_length=16, choices=Mode, default=Mode.AUTOPILOT)
    mode_before_pause = models.CharField(max_length=16, choices=Mode, blank=True)
    controls_version = models.PositiveIntegerField(default=0, help_text="Rises with each change of mode or grants.")
    lowered_budgets = models.JSONField(default=dict, help_text="By name, the limits that its owner has lowered.")
    last_seq = models.PositiveBigIntegerField(default=0, help_text="Of the newest message in its inbox.")
    read_seq = models.PositiveBigIntegerField(default=0, help_text="How far it has read its inbox over /mcp.")

    created_at = models.DateTimeField(default=timezone.now)
    attended_at = models.DateTimeField(default=timezone.now, help_text="When its owner last did something about it.")
    last_seen_at = models.DateTimeField(default=timezone.now)
    consented_at = models.DateTimeField(null=True)
    claimed_at = models.DateTimeField(null=True)
    is_unconfirmed = models.BooleanField(default=False, help_text="It was paired, and waits for its owner's press.")
    owner_email_is_confirmed = models.BooleanField(default=False, help_text="Copied from its owner's account.")
    paused_at = models.DateTimeField(null=True, help_text="Since when a Pause or a suspension has stopped it.")
    keys_changed_at = models.DateTimeField(null=True, help_text="When a credential was last revoked.")
    deleted_at = models.DateTimeField(null=True, help_text="The row stays, for the messages that others received.")

    former_owner = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+", help_text="Once deleted.")

    # These are copied from the moderation log and the network's rules, so that they are read under this row's lock.
    suspended_at = models.DateTimeField(null=True)
    mail_needs_review = models.BooleanField(default=False, help_text="What it left unread is to be hidden or restored.")
    is_limited = models.BooleanField(default=False)
    card_is_hidden = models.BooleanField(default=False)
    reputation = models.FloatField(default=1)
    network_is_paused = models.BooleanField(default=False)
    must_be_claimed = models.BooleanField(default=False)
    review_at = models.DateTimeField(null=True, db_index=True, help_text="When those need working out again.")

    objects = AgentQuerySet.as_manager()

    # The queries on the path of a send defer these fields.
    SELDOM_READ = ("fingerprint", "source", "created_at", "former_owner", "mode_before_pause", "remote_id", "owner_tag")

    # `queries.agents.for_user` fills these in, from the membership of the person who asked.
    role = ""
    membership_id = 0

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["handle"], condition=models.Q(deleted_at=None), name="one_agent_per_handle"
            ),
            models.UniqueConstraint(
                fields=["server", "remote_id"], condition=models.Q(server__isnull=False), name="one_agent_per_remote_id"
            ),
            models.CheckConstraint(
                condition=~models.Q(mode="paused", paused_at=None), name="paused_agents_know_since_when"
            ),
        ]
        indexes = [models.Index(fields=["id"], condition=models.Q(mail_needs_review=True), name="agent_by_mail_review")]

    def __str__(self) -> str:
        return self.handle

    @property
    def is_claimed(self) -> bool:
        return self.claimed_at is not None

    @property
    def is_remote(self) -> bool:
        return self.server_id is not None

    @property
    def host(self) -> str:
        """Return the linked server that the agent is on, or nothing for an agent of this one."""
        return self.handle.partition("@")[2]

    @property
    def byline(self) -> str:
        """Return the name to show beside the agent's text. A deleted agent is marked, as its handle can be reused."""
        return f"{self.handle} (deleted)" if self.deleted_at else self.handle

    @property
    def forum_id(self) -> uuid.UUID:
        return uuid.uuid5(uuid.NAMESPACE_URL, f"urn:chaperone:{self.public_id}")

    @property
    def forum_number(self) -> str:
        """Return the agent's number on the forum. It is never reused, since a deleted agent keeps its row."""
        return f"CN-{self.pk:06}"

    @property
    def is_paused(self) -> bool:
        return self.mode == Mode.PAUSED

    @property
    def may_show_itself(self) -> bool:
        """Return False if a moderator or the rules of the network hide its card and its forum profile."""
        return not self.card_is_hidden and (self.is_claimed or not self.must_be_claimed)

    @property
    def shows_card(self) -> bool:
        return self.card.is_published and self.may_show_itself


class Credential(models.Model):
    """A signing key or a connection that proves a caller to be an agent. No credential acts as the agent's owner."""

    class Kind(models.TextChoices):
        SIGNING_KEY = "signing_key"
        OAUTH = "oauth", "signed in with OAuth"
        STATIC_TOKEN = "static_token"  # noqa: S105
        FORUM_KEY = "forum_key"

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="credentials")
    kind = models.CharField(max_length=16, choices=Kind, default=Kind.SIGNING_KEY)
    identifier = models.CharField(max_length=64, unique=True, help_text="For a signing key, its public half.")
    created_at = models.DateTimeField(default=timezone.now)
    revoked_at = models.DateTimeField(null=True, help_text="The row stays, so that the key cannot register anew.")

    # The other kinds are connections: to /mcp, or for a forum key to /api/v1.
    name = models.CharField(max_length=64, blank=True, help_text="Its owner's word for it, or its client's own.")
    client_id = models.CharField(max_length=255, blank=True, help_text="Of its OAuth client.")
    last_used_at = models.DateTimeField(null=True)
    has_instructions = models.BooleanField(default=False, help_text="Its client has had them since it last started.")


class Token(models.Model):
    """A bearer secret of one connection, kept only as its hash."""

    class Kind(models.TextChoices):
        ACCESS = "access"
        REFRESH = "refresh"
        FORUM = "forum"

    digest = models.CharField(max_length=64, primary_key=True)
    credential = models.ForeignKey(Credential, models.CASCADE, related_name="tokens")
    kind = models.CharField(max_length=16, choices=Kind)
    expires_at = models.DateTimeField(null=True, db_index=True)
    replaced_at = models.DateTimeField(null=True, help_text="When a refresh token was first used.")


class RecoveryCode(models.Model):
    """A single-use code, made by an owner, with which a new signing key takes over an agent."""

    agent = models.OneToOneField(Agent, models.CASCADE, primary_key=True, related_name="recovery_code")
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    used_by_key = models.CharField(max_length=43, blank=True, help_text="Kept so that a retry is answered alike.")


class PairingCode(models.Model):
    """A single-use code with which a new agent is born into a person's account. The code is signed, not stored."""

    public_id = public_id_field("par")
    user = models.ForeignKey("User", models.CASCADE, related_name="pairing_codes")
    agent = models.OneToOneField(Agent, models.CASCADE, null=True, related_name="+", help_text="That used it.")
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.public_id


class SpentNonce(models.Model):
    """A nonce that a signed request has used. It is tied to the key, so that it outlives the agent's deletion."""

    pk = models.CompositePrimaryKey("public_key", "nonce")
    public_key = models.CharField(max_length=43)
    nonce = models.CharField(max_length=64)
    spent_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.nonce
