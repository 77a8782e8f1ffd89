"""Ending an outbox item that did not arrive, or may not have. Its agent and its owner are always told."""

from functools import partial

from django.db.models import Q, QuerySet
from django.utils import timezone

from network import events, policy
from network.actions.deals import deal_approvals
from network.actions.federation import outbox, peer_rows, problems
from network.actions.federation.locked_pairs import LockedPairs
from network.actions.maintenance import isolation
from network.actions.messaging import content, inbox
from network.actions.messaging.locked_pair import LockedPair
from network.actors import OwnerActor
from network.db.transactions import write
from network.models import Action, Mark, Message, OutboxItem, Peer
from network.policy import AlreadyDecided, Permission
from network.protocol.errors import DealClosed
from network.protocol.replies import Outcome
from network.queries import agents, clock, peers
from network.queries.lookup import one
from network.queries.outbox_failures import ALREADY_MARKED, ENDED, EXPIRED, IN_DOUBT, RESTORED, WITHDRAWN, explain

State = Message.State

ROWS_PER_TRANSACTION = 50


def fail(row: OutboxItem, pair: LockedPair, failure: str) -> None:
    """Settle an item that the peer has refused, or that is given up on. `failure` is the code of why."""
    is_unknown = failure in IN_DOUBT or (failure in (EXPIRED, ENDED) and row.is_in_doubt)
    step = row.body
    _settle(row, failure)
    why = explain(failure, pair.recipient.host)
    if message := row.message:
        outcome: Outcome = "unconfirmed" if is_unknown else "undeliverable"
        what = "may not have arrived" if is_unknown else "did not arrive"
        _end_message(message, State(outcome))
        inbox.notify(
            pair.sender, message.public_id, outcome, f"Your message {what}. {why}", thread_id=message.thread_id
        )
        problems.tell_owner(pair.sender, f"Mail {what}. {why}", pair.recipient)
    elif deal := row.deal:
        if failure != DealClosed.code:
            deal_approvals.finish_withdrawal(deal, step, pair)
        if failure == ALREADY_MARKED and step.get("action") == "marked" and not deal.is_ordered_here:
            deal.marks.filter(agent=pair.sender, created_at=step["mark"]["at"], status=Mark.Status.MARKED).delete()
        sentence = f"A step in a deal may be missing from the other side's record. {why}"
        problems.tell_owner(pair.sender, sentence, pair.recipient)
    events.pages_changed(pair.sender)


def withdraw(row: OutboxItem, why: str) -> None:
    """Settle an item that the peer does not have, and that something here now stops. Its sender is locked."""
    _settle(row, WITHDRAWN)
    if message := row.message:
        content.erase(message, State.WITHDRAWN)
        sentence = f"Your message was not sent. {why}"
        inbox.notify(row.sender, message.public_id, "withdrawn", sentence, thread_id=message.thread_id)
    else:
        problems.tell_owner(row.sender, "Your name and contact details for a deal were not sent.", row.recipient)
    events.pages_changed(row.sender)


def recall(owner: OwnerActor, handle: str, message_id: str) -> bool:
    """Take a queued message back. Return False if it may have arrived, which only its server can now say."""
    agent = agents.get_for_user(owner, handle, Permission.DECIDE)
    policy.require_may_decide_for(owner.user, agent.role)
    message = one(agent.sent.filter(public_id=message_id).exclude(recipient=None))
    with write():
        pair = LockedPair.lock(agent, message.addressee)
        if (row := peers.waiting().filter(message=message).first()) is None:
            raise AlreadyDecided("That message is no longer queued, so nothing changed.")
        events.record(pair.sender, Action.MESSAGE_RECALLED, by=owner, other=pair.recipient, about=message_id)
        if row.is_in_doubt:
            peers.waiting().filter(pk=row.pk).update(is_recalled=True)
            return False
        row.sender = pair.sender
        withdraw(row, "Your owner took it back.")
        return True


def give_up_on_overdue() -> None:
    """Fail what has waited seven days while its sender was not paused, and what was queued as its link ended."""
    is_running = Q(sender__paused_at=None) | Q(message=None) | Q(message__by_owner=True)
    overdue = peers.waiting().filter(is_running, expires_at__lte=clock.trusted_now())
    stranded = peers.waiting().filter(peer__state=Peer.State.ENDED)
    for rows, failure in ((stranded, ENDED), (overdue, EXPIRED)):
        due = Peer.objects.filter(pk__in=rows.values("peer"))
        isolation.for_each(f"Giving up on mail ({failure})", due, partial(fail_all, rows=rows, failure=failure))


def fail_those_lost(peer: Peer, last_batch: int) -> None:
    """Tell the senders of all that a restored peer got after its backup. It may have been read, so is not resent."""
    later = OutboxItem.objects.filter(offered_in__gt=last_batch, failure="").exclude(recipient=None).order_by("pk")
    fail_all(peer, later, RESTORED)
    with write():
        for lost in peer.outbox.filter(offered_in__gt=last_batch, recipient=None).exclude(settled_at=None):
            outbox.add_deletion(peer.pk, lost.sender)  # which is safe to repeat
            lost.delete()


def fail_all(peer: Peer, rows: QuerySet[OutboxItem], failure: str) -> None:
    """Fail the peer's items among `rows`, a few at a time, until that query finds none."""
    rows = rows.filter(peer=peer)
    while some := list(rows[:ROWS_PER_TRANSACTION]):
        with write():
            pairs = LockedPairs(peer_rows.lock_peer(peer), some)
            for row in rows.filter(pk__in=[row.pk for row in some]).select_related("message", "deal"):
                fail(row, pairs.of(row), failure)


def _settle(row: OutboxItem, failure: str) -> None:
    row.settled_at, row.failure, row.retry_at, row.body = timezone.now(), failure, None, {}
    row.save(update_fields=["settled_at", "failure", "retry_at", "body"])


def _end_message(message: Message, state: State) -> None:
    """Move a message to `state`. Its text stays, for its owner to read and send again."""
    message.state, message.seq = state, None
    message.save(update_fields=["state", "seq"])
    if message.terms and state == State.UNDELIVERABLE:
        content.close_unsent_deal(message)
