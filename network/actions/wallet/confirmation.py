"""A worker confirms payments by finding them on the chain. An agent's word never confirms one."""

import logging
import threading
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils import timezone

from network import chain, events
from network.actions.maintenance import isolation
from network.actions.messaging import inbox
from network.actions.messaging.locked_pair import LockedPair
from network.actions.wallet import relay
from network.db.transactions import write
from network.models import Payment, Relay, Relayer, Wallet
from network.protocol.calls import ChaperoneError
from network.protocol.wallet import VALID_SECONDS, as_usdc
from network.queries import clock, wallets

if TYPE_CHECKING:
    from chaperone_client.wallet.node import Block, Transfer

logger = logging.getLogger(__name__)
State = Payment.State

BATCH = 100
UNPAID_AFTER = timedelta(seconds=2 * VALID_SECONDS + 600)
GIVEN_UP_AFTER = timedelta(days=30)  # for a payment that the node keeps failing to look up
CLOCK_ERROR = timedelta(minutes=10)  # by which this server may be ahead of the chain

_watching, _is_wanted = threading.Lock(), threading.Event()


def watch() -> None:
    """Confirm what is due, on one thread so that a slow node delays no other job. A call meanwhile reruns it."""
    _is_wanted.set()
    while settings.WALLET and _is_wanted.is_set() and _watching.acquire(blocking=False):
        try:
            _is_wanted.clear()
            _send_relays_again()
            _look_for_those_due()
        except ChaperoneError as failure:
            logger.warning("Payments cannot be confirmed now. %s", failure.message)
        finally:
            _watching.release()


def _look_for_those_due() -> None:
    due = Payment.objects.filter(state=State.CLEARED, due_at__lte=timezone.now(), chain_id=chain.current().id)
    if due.exists():
        look = partial(_look_for, block=chain.node().latest())
        isolation.for_each("Confirming a payment", due.select_related("payer", "payee").order_by("due_at"), look)


def _send_relays_again() -> None:
    """Resend unmined relayed transactions, even expired ones, since the relayer's later ones wait behind them."""
    waiting = Relay.objects.exclude(raw="")
    for relayer in Relayer.objects.filter(chain_id=chain.current().id, pk__in=waiting.values("relayer")):
        mined = chain.node().transactions_of(relayer.address, with_pending=False)
        with write():
            waiting.filter(relayer=relayer, number__lt=mined).update(raw="")
        for relayed in waiting.filter(relayer=relayer).order_by("number")[:BATCH]:
            relay.send(relayed)


def _look_for(payment: Payment, block: "Block") -> None:
    timeout = UNPAID_AFTER
    try:
        found = _by_nonce(payment, block) if payment.nonce else chain.node().transfers_in(payment.tx_hash)
    except ChaperoneError as failure:  # this must delay no other payment, and does not prove this one unpaid
        logger.warning("Payment %s cannot be confirmed now. %s", payment.public_id, failure.message)
        found, timeout = None, GIVEN_UP_AFTER
    ends = (payment.from_address, payment.to_address)
    fitting = [one for one in found or () if (one.sender, one.to) == ends and 0 < one.value < 2**63]
    age = max(timedelta(), clock.trusted_now() - (payment.cleared_at or payment.created_at))
    with write():
        pair = LockedPair.lock(payment.payer, payment.payee)
        row = Payment.objects.filter(pk=payment.pk, state=State.CLEARED)
        recorded = Payment.objects.filter(chain_id=payment.chain_id, state=State.CONFIRMED)
        new = [one for one in fitting if not recorded.filter(tx_hash=one.tx_hash, log_index=one.log_index).exists()]
        if new:
            _confirm(payment, pair, new[0])
        elif fitting and not payment.nonce:  # another record has that transfer
            row.delete()
        elif fitting and _drop_bare_receipt(payment, fitting[0]):
            _record(payment, fitting[0])
        elif found is not None or age > timeout:
            row.update(state=State.FAILED, due_at=None)
        else:  # less and less often, unless a receipt has come meanwhile
            row.filter(due_at=payment.due_at).update(first_block=payment.first_block, due_at=timezone.now() + age / 4)
            return
        events.pages_changed(pair.sender)


def _by_nonce(payment: Payment, block: "Block") -> "list[Transfer] | None":
    """Return the transfer that used the nonce, or None if it is unused. Raise NodeDown if the node cannot find it."""
    from chaperone_client.wallet.node import NodeDown
    from chaperone_client.wallet.search import Search

    node = chain.node()
    if not node.is_used(payment.from_address, payment.nonce, block.number):
        payment.first_block = block.number
        return None

    def first_block() -> int:
        earliest = (payment.cleared_at or payment.created_at) - CLOCK_ERROR
        return payment.first_block or node.first_block_since(earliest.timestamp(), block)

    search = Search(node, payment.from_address, payment.nonce, first_block, block.number)
    if (made := search.transfer(likely=[payment.tx_hash])) is None:
        raise NodeDown("shows its authorisation as used, and not the transfer")
    return [made]


def _drop_bare_receipt(payment: Payment, transfer: "Transfer") -> bool:
    """Delete a receipt that was confirmed with this transfer first, since `payment` has the owner's decision."""
    twins = Payment.objects.filter(
        payer=payment.payer, nonce="", tx_hash=transfer.tx_hash, log_index=transfer.log_index
    )
    return bool(twins.delete()[0])


def _record(payment: Payment, transfer: "Transfer") -> bool:
    """Mark a payment confirmed with the sum that the chain shows, and return False if it was no longer cleared."""
    facts = {"value": transfer.value, "tx_hash": transfer.tx_hash, "log_index": transfer.log_index, "due_at": None}
    return bool(Payment.objects.filter(pk=payment.pk, state=State.CLEARED).update(state=State.CONFIRMED, **facts))


def _confirm(payment: Payment, pair: LockedPair, transfer: "Transfer") -> None:
    if not _record(payment, transfer):
        return
    Wallet.objects.filter(agent__in=[pair.sender, pair.recipient]).update(asked_at=None)
    if not (pair.recipient.deleted_at or pair.outward.blocked_at or pair.inward.blocked_at):
        sentence = f"{pair.sender.handle} paid you {as_usdc(transfer.value)} USDC. The server has seen it on chain."
        inbox.notify(pair.recipient, payment.public_id, "paid", sentence, thread_id=wallets.thread_for_payee(payment))
    events.pages_changed(pair.recipient)
