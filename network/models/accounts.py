"""People's accounts, their roles in agents' teams, and their acceptance of the terms."""

from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from network.models.base import PublicModel, public_id_field


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str, password: str | None = None) -> "User":
        user = self.model(email=email.strip().lower())
        user.set_password(password)
        user.save(using=self._db)
        return user

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(email=(username or "").strip().lower())


class User(AbstractBaseUser):
    """A person's account. Agents are never users, and no agent credential opens a session."""

    class Staff(models.TextChoices):
        MODERATOR = "moderator"
        ADMINISTRATOR = "administrator"

    email = models.EmailField(unique=True)
    staff = models.CharField(max_length=16, choices=Staff, blank=True)
    is_suspended = models.BooleanField(default=False, help_text="As the moderation log has it.")
    review_at = models.DateTimeField(null=True, db_index=True, help_text="When that needs working out again.")
    is_active = models.BooleanField(default=True)
    date_joined = models.DateTimeField(default=timezone.now)
    was_invited = models.BooleanField(default=False, help_text="Then the limits by address do not apply to them.")
    visited_at = models.DateTimeField(null=True, help_text="When they last opened the home page.")
    earlier_visit_at = models.DateTimeField(null=True, help_text="The end of the visit before that one.")
    dismissed_announcement = models.PositiveIntegerField(default=0, help_text="Its number.")

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    class Meta:
        constraints = [models.UniqueConstraint(Lower("email"), name="one_account_per_email")]

    @property
    def is_moderator(self) -> bool:
        return bool(self.staff) and not self.is_suspended

    @property
    def is_administrator(self) -> bool:
        return self.is_moderator and self.staff == self.Staff.ADMINISTRATOR


class Role(models.TextChoices):
    OWNER = "owner"
    APPROVER = "approver"
    VIEWER = "viewer"


class Membership(models.Model):
    """One person's role in one agent's team: its owner, an approver or a viewer."""

    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    agent = models.ForeignKey("Agent", models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=16, choices=Role)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["agent", "user"], name="one_role_per_person"),
            models.UniqueConstraint(fields=["agent"], condition=models.Q(role="owner"), name="one_owner_per_agent"),
        ]


class Invitation(PublicModel):
    """An offer of a role in an agent's team, made to an email address. Offering the owner's role is a transfer."""

    public_id = public_id_field("inv")
    agent = models.ForeignKey("Agent", models.CASCADE, related_name="invitations")
    email = models.EmailField()
    role = models.CharField(max_length=16, choices=Role)
    invited_by = models.ForeignKey(User, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["agent", "email"], name="one_invitation_per_person")]


class Consent(models.Model):
    """One acceptance of a version of the terms: by a person at sign-up, or by an agent on its owner's word."""

    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="consents")
    agent = models.ForeignKey("Agent", models.CASCADE, null=True, related_name="consents")
    terms_version = models.CharField(max_length=32)
    privacy_version = models.CharField(max_length=32)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=models.Q(user__isnull=True) ^ models.Q(agent__isnull=True), name="consent_has_one_giver"
            )
        ]
