"""A person's choices of where alerts go."""

from datetime import time

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from network import limits
from network.actions import budgets
from network.actions.alerts import queueing
from network.actors import OwnerActor
from network.db.transactions import lock_person, write
from network.models import User
from network.models.alerts import PASSWORD_FINGERPRINT_LENGTH, Alert, Channel, Digest, QuietHours
from network.outbound import addresses, webhooks
from network.outbound.push import Subscription
from network.protocol.errors import InvalidInput, NotFound
from network.queries import alerts, clock
from network.realtime import notify

Kind = Channel.Kind

MAX_CHANNELS = {Kind.PUSH: 10, Kind.WEBHOOK: 3}


def add_webhook(owner: OwnerActor, url: str) -> None:
    _check_address(owner, url)
    with write():
        lock_person(owner.user)
        if alerts.channels(owner, Kind.WEBHOOK).filter(url=url).exists():
            raise InvalidInput("address", "is already on your list")
        _require_room(owner, Kind.WEBHOOK)
        Channel.objects.create(user=owner.user, kind=Kind.WEBHOOK, url=url, secret=webhooks.new_secret())


def add_device(owner: OwnerActor, subscription: Subscription, name: str, session_key: str) -> Channel:
    """Add a browser for push alerts, for as long as this session lasts. A browser belongs to one person at a time."""
    if not subscription.has_usable_keys:
        raise InvalidInput("address", "came with keys that are not valid")
    _check_address(owner, subscription.endpoint)
    same_browser = Channel.objects.filter(kind=Kind.PUSH, url=subscription.endpoint)
    details = {"name": name, "public_key": subscription.p256dh, "secret": subscription.auth}
    details |= _session_fields(session_key, owner.user)
    with write():
        lock_person(owner.user)
        if not alerts.channels(owner, Kind.PUSH).filter(url=subscription.endpoint).exists():
            _require_room(owner, Kind.PUSH)
        delete_all(same_browser.exclude(user=owner.user))
        device, _ = Channel.objects.update_or_create(
            details, user=owner.user, kind=Kind.PUSH, url=subscription.endpoint
        )
    return device


def move_devices(user: User, old_session_key: str, new_session_key: str) -> None:
    """Move a session's devices to its new key, which it gets when the password is changed."""
    with write():
        alerts.devices_of_session(old_session_key).filter(user=user).update(**_session_fields(new_session_key, user))


def prune_devices() -> None:
    """Delete the devices whose sessions have expired. They get no alerts even before this."""
    delete_all(alerts.signed_out_devices(clock.trusted_now()))


def remove(owner: OwnerActor, channel_id: str) -> None:
    delete(alerts.channel(owner, channel_id))


def delete(channel: Channel) -> None:
    delete_all(Channel.objects.filter(pk=channel.pk))


def delete_all(channels: QuerySet[Channel]) -> None:
    with write():
        for locked in channels.select_for_update(of=["self"]).order_by("pk"):  # no alert can join it meanwhile
            locked.delete()


def set_email(owner: OwnerActor, *, on: bool) -> None:
    with write():
        Channel.objects.update_or_create({"is_on": on}, user=owner.user, kind=Kind.EMAIL)


def set_digest(owner: OwnerActor, *, on: bool) -> None:
    with write():
        if on:
            Digest.objects.get_or_create({"due_at": timezone.now() + queueing.DIGEST_PERIOD}, user=owner.user)
        else:
            Digest.objects.filter(user=owner.user).delete()
            Alert.objects.filter(channel__user=owner.user, topic=Alert.Topic.DIGEST).delete()


def set_quiet_hours(owner: OwnerActor, start: time, end: time, zone: str) -> None:
    """Have the person's alerts wait from `start` to `end` of each day. `zone` is one that `zoneinfo` knows."""
    if start == end:
        raise InvalidInput("end", "it should differ from the start")
    with write():
        QuietHours.objects.update_or_create(user=owner.user, defaults={"start": start, "end": end, "zone": zone})


def end_quiet_hours(owner: OwnerActor) -> None:
    with write():
        QuietHours.objects.filter(user=owner.user).delete()


def send_test(owner: OwnerActor, channel_id: str) -> None:
    _queue_test(owner, alerts.channel(owner, channel_id))


def send_test_email(owner: OwnerActor) -> None:
    with write():
        channel, _ = Channel.objects.get_or_create(user=owner.user, kind=Kind.EMAIL)
    _queue_test(owner, channel)


def _queue_test(owner: OwnerActor, channel: Channel) -> None:
    with write():
        if not Channel.objects.select_for_update(no_key=True).filter(pk=channel.pk):
            raise NotFound
        budgets.spend(limits.ALERT_TESTS, owner.user.pk)
        Alert.objects.create(channel=channel, topic=Alert.Topic.TEST)
        notify.run_task("send_alerts")


def _check_address(owner: OwnerActor, url: str) -> None:
    allow_private = settings.ALLOW_PRIVATE_ALERTS
    try:
        target = addresses.parse(url, allow_private=allow_private)
        # Spent first, since a DNS look-up occupies a page's thread even if it ends in a refusal.
        budgets.spend(limits.ALERT_ADDITIONS, owner.user.pk)
        addresses.resolve(target, allow_private=allow_private)
    except addresses.BadAddress as problem:
        raise InvalidInput("address", str(problem)) from None


def _session_fields(session_key: str, user: User) -> dict[str, str]:
    return {"session_key": session_key, "password_fingerprint": user.password[-PASSWORD_FINGERPRINT_LENGTH:]}


def _require_room(owner: OwnerActor, kind: Channel.Kind) -> None:
    if alerts.channels(owner, kind).count() >= MAX_CHANNELS[kind]:
        raise InvalidInput(
            "address", f"was not added: you can have {MAX_CHANNELS[kind]} {kind.label}s, so remove one first"
        )
