"""Sending an announcement by email, push or webhook. Nothing here touches the database."""

import logging
from dataclasses import asdict
from email.utils import parseaddr
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import EmailMessage

from network.actions.alerts import announcements
from network.actions.alerts.announcements import Announcement
from network.actions.alerts.deliveries import Delivery
from network.models.alerts import Channel
from network.outbound import chat, posting, push, webhooks

logger = logging.getLogger(__name__)


class Unsubscribed(Exception):
    """The device will never take another push."""


def transmit(delivery: Delivery, announcement: Announcement) -> None:
    if delivery.channel.is_undecryptable:
        raise posting.Undelivered("It cannot be decrypted, since the server's secret key has changed.")
    send = {Channel.Kind.EMAIL: _email, Channel.Kind.PUSH: _push, Channel.Kind.WEBHOOK: _webhook}
    send[Channel.Kind(delivery.channel.kind)](delivery, announcement)


def _email(delivery: Delivery, announcement: Announcement) -> None:
    message = EmailMessage(
        subject=f"Chaperone: {announcement.title}",
        body=announcements.email_body(announcement),
        to=[delivery.channel.user.email],
        headers={
            "Message-ID": f"<{delivery.id}@{urlsplit(settings.PUBLIC_URL).hostname}>",
            "Auto-Submitted": "auto-generated",
        },
    )
    try:
        message.send()
    except OSError as error:  # SMTP's own errors are among these
        logger.error("Could not send an alert by email; check EMAIL_URL. Cause: %s", error)
        raise posting.Undelivered("The mail server did not take it. If this lasts, tell the operator.") from None


def _push(delivery: Delivery, announcement: Announcement) -> None:
    device = delivery.channel
    contact = push.contact(settings.PUBLIC_URL, parseaddr(settings.DEFAULT_FROM_EMAIL)[1])
    request = push.request(
        push.Subscription(device.url, device.public_key, device.secret),
        {"id": delivery.id, "title": announcement.title, "text": announcement.text, "url": announcement.url},
        server_secret=settings.SECRET_KEY,
        contact=contact,
    )
    try:
        posting.post(request, allow_private=settings.ALLOW_PRIVATE_ALERTS)
    except posting.Rejected as rejection:
        if rejection.status in push.GONE:
            raise Unsubscribed from None
        if rejection.status == 403 and contact == push.PLACEHOLDER_CONTACT:
            advice = "It may want a contact: ask the operator to set CHAPERONE_EMAIL_FROM to a real address."
            raise posting.Undelivered(f"{rejection} {advice}") from None
        raise


def _webhook(delivery: Delivery, announcement: Announcement) -> None:
    payload = {
        "type": f"alert.{delivery.topic}",
        "timestamp": delivery.created_at.isoformat(timespec="seconds"),
        "data": asdict(announcement),
        **chat.message_fields(f"{announcement.title}\n{announcement.text}", announcement.url),
    }
    request = webhooks.request(delivery.channel.url, delivery.channel.secret, delivery.id, payload)
    posting.post(request, allow_private=settings.ALLOW_PRIVATE_ALERTS)
