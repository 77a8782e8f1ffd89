"""Where people want to be alerted that something waits, and the alerts that are still to be sent."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.db import models
from django.utils import timezone

from network.models.accounts import User
from network.models.base import PublicModel, public_id_field
from network.models.decisions import Decision
from network.models.encrypted import EncryptedTextField, Unreadable

# A browser that gets push alerts stays signed in for this long after its last use, since signing out ends the alerts.
DEVICE_SESSION_LIFETIME = timedelta(days=90)
PASSWORD_FINGERPRINT_LENGTH = 16


class Channel(PublicModel):
    """A person's email, push device or webhook. Email is on by default, and its row is made when first needed."""

    class Kind(models.TextChoices):
        EMAIL = "email"
        PUSH = "push", "device"
        WEBHOOK = "webhook", "webhook"

    public_id = public_id_field("chn")
    user = models.ForeignKey(User, models.CASCADE, related_name="alert_channels")
    kind = models.CharField(max_length=16, choices=Kind)
    is_on = models.BooleanField(default=True)
    name = models.CharField(max_length=60, blank=True, help_text="Of a device, as its browser describes it.")
    url = EncryptedTextField(blank=True, help_text="Whoever has a chat's address can post there.")
    secret = EncryptedTextField(blank=True, help_text="A webhook's signing secret, or a device's `auth`.")
    public_key = models.CharField(max_length=88, blank=True, help_text="A device's `p256dh`.")
    session_key = models.CharField(
        max_length=40, blank=True, db_index=True, help_text="Of the session that added a device, as stored, if known."
    )
    password_fingerprint = models.CharField(
        max_length=PASSWORD_FINGERPRINT_LENGTH, blank=True, help_text="The end of the password's hash, in that session."
    )
    created_at = models.DateTimeField(default=timezone.now)

    quiet_until = models.DateTimeField(default=timezone.now, help_text="The end of a burst, or the next retry.")
    leased_until = models.DateTimeField(default=timezone.now, help_text="Until then, a worker is sending to it.")
    tried_at = models.DateTimeField(null=True)
    error = models.CharField(max_length=200, blank=True, help_text="Why the latest try failed, if it did.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user"], condition=models.Q(kind="email"), name="one_email_per_person")
        ]

    @property
    def is_undecryptable(self) -> bool:
        return isinstance(self.url, Unreadable) or isinstance(self.secret, Unreadable)


class Alert(models.Model):
    """An alert that is still to be sent to one channel. It holds no text, and is deleted once sent or given up."""

    class Topic(models.TextChoices):
        WAITING = "waiting"
        REMINDER = "reminder"
        DIGEST = "digest"
        TEST = "test"

    channel = models.ForeignKey(Channel, models.CASCADE, related_name="alerts")
    topic = models.CharField(max_length=16, choices=Topic)
    decision = models.ForeignKey(Decision, models.CASCADE, null=True, related_name="+")
    since = models.DateTimeField(null=True, help_text="A digest counts from here to `created_at`.")
    created_at = models.DateTimeField(default=timezone.now)
    delivery_id = models.CharField(max_length=32, blank=True, help_text="From the first try, shared by merged rows.")
    tries = models.PositiveSmallIntegerField(default=0)


class Digest(models.Model):
    """One person's subscription to the daily summary."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="digest")
    since = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(db_index=True)


class QuietHours(models.Model):
    """The time of each day in which one person's alerts wait."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="quiet_hours")
    start = models.TimeField()
    end = models.TimeField()
    zone = models.CharField(max_length=64, help_text="An IANA name, such as Europe/Berlin.")

    def include(self, moment: datetime) -> bool:
        local = moment.astimezone(ZoneInfo(self.zone)).time()
        return self.start <= local < self.end if self.start < self.end else not self.end <= local < self.start
