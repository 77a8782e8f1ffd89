"""Linked servers, their agents and their outboxes."""

from collections.abc import Collection
from datetime import datetime

from django.conf import settings
from django.db.models import Count, Exists, F, Min, OuterRef, Q, QuerySet
from django.utils import timezone

from network.models import Agent, Card, Contact, Message, OutboxItem, Peer, ServerIdentity
from network.models.agents import AgentQuerySet

State = Peer.State


def identity() -> ServerIdentity | None:
    return ServerIdentity.objects.first()


def epoch() -> str:
    return ServerIdentity.objects.values_list("epoch", flat=True).first() or ""


def linked() -> QuerySet[Peer]:
    """Return the links that have not ended, whether active or on hold."""
    return Peer.objects.exclude(state=State.ENDED).order_by("host")


def active() -> QuerySet[Peer]:
    return Peer.objects.filter(state=State.ACTIVE)


def not_working() -> QuerySet[Peer]:
    return linked().exclude(state=State.ACTIVE, failures=0, pull_failed=False)


def hosts() -> list[str]:
    """Return the hosts that an agent's address can have: this server's and its peers', or none if it has no link."""
    theirs = list(linked().values_list("host", flat=True))
    return [settings.PUBLIC_HOST, *theirs] if theirs else []


def known_addresses(addresses: Collection[str]) -> set[str]:
    """Return those of the addresses at which there is an agent, here or on a linked server."""
    known, own = hosts(), f"@{settings.PUBLIC_HOST}"
    by_handle = {each.removesuffix(own): each for each in addresses if each.partition("@")[2] in known}
    found = Agent.objects.visible().filter(handle__in=by_handle).values_list("handle", flat=True)
    return {by_handle[handle] for handle in found}


def sharing() -> AgentQuerySet:
    """Return this server's agents whose owners let them deal with linked servers."""
    return Agent.objects.visible().filter(owner_rules__linked_servers=True)


def cards_of(peer: Peer) -> QuerySet[Card]:
    """Return the copies of a peer's cards that are published here, or are being checked."""
    return Card.objects.filter(Q(visibility=Card.Visibility.PUBLISHED) | ~Q(check_due_at=None), agent__server=peer)


def in_touch_with(peer: Peer) -> QuerySet[Agent]:
    """Return this server's agents that have written to, heard from or saved one of the peer's."""
    has_dealt = Q(approached=True) | Q(heard=True) | Q(saved_at__isnull=False)
    return Agent.objects.existing().filter(
        Exists(Contact.objects.filter(has_dealt, agent=OuterRef("pk"), other__server=peer))
    )


def waiting(peer: Peer | None = None) -> QuerySet[OutboxItem]:
    rows = OutboxItem.objects.filter(settled_at=None).order_by("pk")
    return rows.filter(peer=peer) if peer else rows


def backlog(peer: Peer) -> tuple[int, datetime | None]:
    """Return how many items wait for a peer, and since when the oldest has."""
    found = waiting(peer).aggregate(count=Count("pk"), since=Min("created_at"))
    return found["count"], found["since"]


def free_to_go(peer: Peer) -> QuerySet[OutboxItem]:
    """Return the items that there is something to do about now, oldest first.

    This only keeps those that must wait from filling a batch. `actions.federation.offers` decides, under the locks.
    """
    put_off = OutboxItem.objects.filter(retry_at__gt=timezone.now(), pk__lte=OuterRef("pk"))
    is_pair_waiting = Exists(put_off.filter(sender=OuterRef("sender"), recipient=OuterRef("recipient")))
    contact = Contact.objects.filter(agent=OuterRef("sender"), other=OuterRef("recipient"))
    takeovers = contact.exclude(taken_over_at=None)
    is_running = Q(~Exists(takeovers) | Q(message__approved_at__isnull=False), sender__paused_at=None)
    may_leave = Q(is_running | Q(message__by_owner=True), sender__suspended_at=None)
    needs_settling = Q(offered_in__isnull=False) | Q(is_recalled=True)  # to be asked about, or withdrawn
    has_details = Q(body__has_key="action", body__action="details")  # a deletion has no action
    step_may_leave = Q(Q(sender__suspended_at=None) | ~has_details, message=None)
    return waiting(peer).filter(~is_pair_waiting, may_leave | step_may_leave | needs_settling)


def has_mail_in_doubt(sender: Agent, recipient: Agent) -> bool:
    return waiting().filter(sender=sender, recipient=recipient, offered_in__isnull=False).exclude(message=None).exists()


def next_retry(peer: Peer) -> datetime | None:
    retry_at: datetime | None = waiting(peer).filter(retry_at__gt=timezone.now()).aggregate(at=Min("retry_at"))["at"]
    return retry_at


def failed_messages(agent: Agent, other: Agent) -> QuerySet[Message]:
    """Return the agent's messages that did not reach a remote agent, or may not have, latest failure first."""
    failed = agent.sent.filter(recipient=other, state__in=(Message.State.UNDELIVERABLE, Message.State.UNCONFIRMED))
    return failed.select_related("sender", "recipient", "thread", "outbox_item").order_by("-outbox_item__settled_at")


def queued_messages(agent: Agent) -> QuerySet[Message]:
    """Return the agent's messages that wait to cross: those that may be on their way, and then the oldest."""
    rows = Message.objects.filter(outbox_item__in=agent.outbox.filter(settled_at=None))
    return rows.select_related("recipient", "thread", "outbox_item__peer").order_by(
        F("outbox_item__offered_in").asc(nulls_last=True), "pk"
    )
