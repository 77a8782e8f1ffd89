"""Hiding what a suspended agent left unread in others' inboxes, and bringing it back when the suspension ends.

A suspension locks only its subject, so this follows it, one recipient at a time. `Agent.mail_needs_review` stays set
until all are done, and the sweep finishes what was cut off.
"""

import time
from collections import Counter

from django.db.models import F

from network import events
from network.actions.maintenance import isolation
from network.actions.messaging import inbox, unread_mail
from network.actions.messaging.locked_pair import LockedPair
from network.db.transactions import lock, write
from network.models import Agent, Message, Thread
from network.queries import messages, owner_rules

State = Message.State

SECONDS_PER_RUN = 15


def review_those_due() -> None:
    """Work for up to `SECONDS_PER_RUN`, since a moderator may be waiting. The next sweep goes on from there."""
    due, deadline = Agent.objects.filter(mail_needs_review=True), time.monotonic() + SECONDS_PER_RUN
    while isolation.for_each("Hiding or restoring an agent's mail", due, _review, deadline=deadline) == isolation.BATCH:
        pass


def _review(sender: Agent) -> None:
    mail = messages.unread_and_unanswered(sender) if sender.suspended_at else sender.sent.filter(state=State.HIDDEN)
    for recipient in Agent.objects.filter(pk__in=mail.values("recipient")):
        with write():
            pair = LockedPair.lock(sender, recipient)
            (_hide if pair.sender.suspended_at else bring_back)(pair)
    with write():
        if lock(sender)[0].suspended_at == sender.suspended_at:  # or it has changed again, and stays due
            Agent.objects.filter(pk=sender.pk).update(mail_needs_review=False)


def _hide(pair: LockedPair) -> None:
    unread = messages.unread_and_unanswered(pair.sender).filter(recipient=pair.recipient)
    thread_ids = dict(unread.values_list("pk", "thread"))
    Message.objects.filter(pk__in=thread_ids).update(state=State.HIDDEN, seq=None, tell_owner_at=None)
    for thread_id, count in Counter(thread_ids.values()).items():
        Thread.objects.filter(pk=thread_id).update(delivered_count=F("delivered_count") - count)
    events.pages_changed(pair.recipient)


def bring_back(pair: LockedPair) -> None:
    """Put the sender's hidden mail at the end of the recipient's inbox, in order, ahead of every cursor."""
    rules = owner_rules.of(pair.recipient)
    for message in pair.sender.sent.filter(recipient=pair.recipient, state=State.HIDDEN).order_by("delivered_at", "pk"):
        message.recipient = pair.recipient
        message.tell_owner_at = unread_mail.deadline(message, pair.recipient, rules)
        inbox.append(message)
        Thread.objects.filter(pk=message.thread_id or 0).update(delivered_count=F("delivered_count") + 1)
    events.pages_changed(pair.recipient)
