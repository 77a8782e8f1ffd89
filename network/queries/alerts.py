"""Alert channels, and what is due to be sent to them."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce, Right
from django.utils import timezone

from network import policy
from network.actors import OwnerActor
from network.models import Agent, Decision, Membership, Message, User
from network.models.alerts import PASSWORD_FINGERPRINT_LENGTH, Alert, Channel, Digest, QuietHours
from network.outbound import push
from network.policy.visibility import PAST_THE_SENDER
from network.queries import decisions, matches
from network.queries.lookup import one

REMINDER_LEAD = timedelta(days=1)


@dataclass(frozen=True)
class Tally:
    waiting: int
    messages_in: int
    messages_out: int
    new_matches: int


def channels(owner: OwnerActor, kind: Channel.Kind) -> QuerySet[Channel]:
    rows = Channel.objects.filter(user=owner.user, kind=kind).exclude(_is_signed_out(timezone.now()))
    return rows.annotate(is_being_tested=_has_test()).order_by("pk")


def channel(owner: OwnerActor, channel_id: str) -> Channel:
    """Return one of this person's devices or webhooks."""
    return one(Channel.objects.filter(user=owner.user, public_id=channel_id).exclude(kind=Channel.Kind.EMAIL))


def email(owner: OwnerActor) -> Channel:
    return channels(owner, Channel.Kind.EMAIL).first() or Channel(user=owner.user, kind=Channel.Kind.EMAIL)


def digest(owner: OwnerActor) -> Digest | None:
    return Digest.objects.filter(user=owner.user).first()


def quiet_hours(user: User) -> QuietHours | None:
    return QuietHours.objects.filter(user=user).first()


def push_key() -> str:
    return push.public_key(settings.SECRET_KEY)


def live_channels() -> QuerySet[Channel]:
    rows = Channel.objects.filter(is_on=True, user__is_active=True).exclude(_is_signed_out(timezone.now()))
    return rows if settings.EMAIL_ENABLED else rows.exclude(kind=Channel.Kind.EMAIL)


def signed_out_devices(at: datetime) -> QuerySet[Channel]:
    return Channel.objects.filter(_is_signed_out(at))


def devices_of_session(session_key: str) -> QuerySet[Channel]:
    return Channel.objects.filter(kind=Channel.Kind.PUSH, session_key=session_key)


def due_channels() -> QuerySet[Channel]:
    """Return the channels with alerts due, working ones first so that dead ones cannot crowd them out."""
    now = timezone.now()
    rows = Channel.objects.filter(pk__in=Alert.objects.values("channel"), leased_until__lte=now)
    return rows.filter(Q(quiet_until__lte=now) | _has_test()).alias(fails=~Q(error="")).order_by("fails", "quiet_until")


def due_digests() -> QuerySet[Digest]:
    return Digest.objects.filter(due_at__lte=timezone.now())


def unannounced() -> QuerySet[Decision]:
    """Return the open items that no alert has announced. An unclaimed agent's items wait until it is claimed."""
    return Decision.objects.filter(status=Decision.Status.OPEN, alerted_at=None, agent__claimed_at__isnull=False)


def needing_reminder() -> QuerySet[Decision]:
    now = timezone.now()
    rows = Decision.objects.filter(status=Decision.Status.OPEN, expires_at__range=(now, now + REMINDER_LEAD))
    return rows.filter(reminded_at=None, message__sender__paused_at=None)


def deciders(decision_ids: list[int]) -> QuerySet[User]:
    return User.objects.filter(pk__in=_deciding().filter(agent__decisions__in=decision_ids).values("user"))


def still_waiting(user: User, alerts: QuerySet[Alert]) -> QuerySet[Decision]:
    return decisions.waiting_for(OwnerActor(user)).filter(pk__in=alerts.values("decision")).order_by("pk")


def tally(user: User, start: datetime, end: datetime) -> Tally:
    agents = Agent.objects.existing().filter(pk__in=_deciding().filter(user=user).values("agent"))
    received = Message.objects.filter(recipient__in=agents, delivered_at__range=(start, end)).exclude(sender=None)
    # Count all that left the sender, or the number would reveal what the other owner decided.
    sent = Message.objects.filter(sender__in=agents, state__in=PAST_THE_SENDER).exclude(recipient=None)
    return Tally(
        waiting=decisions.count_waiting(OwnerActor(user)),
        messages_in=received.count(),
        messages_out=sent.alias(at=Coalesce("approved_at", "created_at")).filter(at__range=(start, end)).count(),
        new_matches=sum(matches.of(agent).filter(created_at__range=(start, end)).count() for agent in agents),
    )


def _deciding() -> QuerySet[Membership]:
    return Membership.objects.filter(role__in=policy.roles_with(policy.Permission.DECIDE))


def _is_signed_out(at: datetime) -> Q:
    """Match devices whose session is gone, has expired, or was ended by a new password, which leaves its row."""
    has_session = Q(session_key="") | Exists(Session.objects.filter(pk=OuterRef("session_key"), expire_date__gt=at))
    has_same_password = Q(password_fingerprint=Right("user__password", PASSWORD_FINGERPRINT_LENGTH))
    return Q(kind=Channel.Kind.PUSH) & ~(has_session & has_same_password)


def _has_test() -> Exists:
    return Exists(Alert.objects.filter(channel=OuterRef("pk"), topic=Alert.Topic.TEST))
