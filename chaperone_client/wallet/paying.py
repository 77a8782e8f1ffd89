"""Checks and signs one payment. A retry never signs again while the first authorisation could still be paid."""

import time
from contextlib import suppress
from dataclasses import dataclass

from chaperone_client import retries
from chaperone_client.wallet import evm, ledger, payees, submitting
from chaperone_client.wallet.ledger import Entry, Ledger, Pin, WalletRecords
from chaperone_client.wallet.node import NodeDown
from chaperone_client.wallet.wallet import Wallet, described
from chaperone_client.wire import NoAnswer
from network.protocol.calls import ChaperoneError, Json, part
from network.protocol.wallet import LEAST_RELAYED, VALID_SECONDS, as_usdc

RETRY_SECONDS = 2 * VALID_SECONDS  # after that, a call with no key may as well be meant for a new payment
KEYS_TURNED_AWAY, UNSIGNED_KEPT = 5, 20

_STATUS_AFTER = {
    **dict.fromkeys(("paused", "suspended"), "paused"),
    **dict.fromkeys(("over_cap", "ask_deals"), "needs_you"),
    **dict.fromkeys(("no_usdc", "no_gas"), "insufficient_funds"),
    **dict.fromkeys(("bad_reply", "busy", "rate_limited"), "failed"),
}


@dataclass(frozen=True)
class Order:
    """A request to pay a contact. `value` is in millionths of a USDC, and `key` is the idempotency key."""

    handle: str
    value: int
    thread_id: str | None = None
    key: str | None = None

    @property
    def key_digest(self) -> str:
        return retries.digest(self.key) if self.key else ""

    def is_retry_of(self, entry: Entry) -> bool:
        theirs = (entry.handle, entry.value, entry.thread_id, entry.key_digest)
        return (self.handle, self.value, self.thread_id, self.key_digest) == theirs

    def is_answered_by(self, entry: Entry) -> bool:
        """Return True if the entry is this order's result. With no key, only a recent, unreported entry can be."""
        is_fresh = not entry.told_at and time.time() < entry.at + RETRY_SECONDS
        return self.is_retry_of(entry) and bool(self.key or is_fresh)


def pay(wallet: Wallet, order: Order) -> Json:
    """Make the payment and return a result with a `status`, which is `unknown` for anything signed but not settled."""
    try:
        entry, has_relay = _earlier_or_new(wallet, order)
    except ChaperoneError as failure:
        status = _STATUS_AFTER.get(failure.code, "failed" if isinstance(failure, NoAnswer | NodeDown) else "refused")
        said = {"reason": failure.code, "message": f"This call paid nothing. {failure.message}"}
        return {"status": "unknown" if _was_signed_before(wallet, order) else status, **said}
    try:
        if not order.is_retry_of(entry):
            return _report(wallet, wallet.settle(entry), order)
        outcome = submitting.submit(wallet, entry, has_relay=has_relay)
        return (described(entry) if "status" in outcome else _report(wallet, entry, order)) | outcome
    except ChaperoneError as failure:
        return described(entry) | {"status": "unknown", "reason": failure.code, "message": failure.message}


def _earlier_or_new(wallet: Wallet, order: Order) -> tuple[Entry, bool]:
    """Return the order's earlier entry or a newly signed one, and True if the relay should be asked."""
    with suppress(NodeDown):  # the ledger alone is enough to recognise a retry
        wallet.settle_all()
    with ledger.opened(wallet.vault) as records:
        if earlier := _earlier(records.ledger, wallet, order):
            if earlier.state == "signed" and not records.is_within_caps(earlier):
                raise ChaperoneError("over_cap", "The caps have been lowered since it was signed.")
            return earlier, True
    wallet.client.screen("/wallet/payments", {"to_handle": order.handle, "thread_id": order.thread_id})
    has_relay = wallet.bind().get("relay") is True and order.value >= LEAST_RELAYED
    payee = payees.look_up(wallet.client, order.handle)
    with ledger.opened(wallet.vault) as records:
        payees.pin(records, order.handle, payee)
        entry = _earlier(records.ledger, wallet, order) or _sign(records, wallet, order, payee, has_relay=has_relay)
    return entry, has_relay


def _earlier(stored: Ledger, wallet: Wallet, order: Order) -> Entry | None:
    """Return the entry that this order retries, or else an entry so similar that it must stop the order."""
    live = [entry for entry in stored.entries[::-1] if entry.state != "expired" and entry.chain_id == wallet.chain.id]
    for entry in live:
        if order.key and entry.key_digest == order.key_digest:
            if not order.is_retry_of(entry):
                raise ChaperoneError("idempotency_conflict", "That idempotency_key was spent on another payment.")
            return entry
    alike = [entry for entry in live if (entry.handle, entry.value) == (order.handle, order.value)]
    if order.key:
        keyless = (entry for entry in alike if not entry.key_digest)
        return next((entry for entry in keyless if not entry.told_at or order.key_digest in entry.turned_away), None)
    recent = [entry for entry in alike if not entry.told_at or entry.told_at > time.time() - ledger.DAY]
    return next(filter(order.is_retry_of, recent), recent[0] if recent else None)


def _was_signed_before(wallet: Wallet, order: Order) -> bool:
    with suppress(ChaperoneError):
        entry = _earlier(Ledger(**wallet.vault.read("ledger")), wallet, order)
        return entry is not None and order.is_retry_of(entry) and bool(order.key or not entry.told_at)
    return False


def _sign(records: WalletRecords, wallet: Wallet, order: Order, payee: Pin, *, has_relay: bool) -> Entry:
    """Check the caps, sign, and save the entry. The caller holds the lock, so nothing is sent before it is saved."""
    node, address = wallet.node, wallet.vault.address
    about = {"to_handle": order.handle, "to_address": payee.address, "amount_usdc": as_usdc(order.value)}
    if why := records.why_day_is_over(wallet.chain.id):
        raise ChaperoneError("day_over", f"{why}, so nothing more is paid until midnight, UTC.")
    if order.value > min(records.limits.per_payment, records.left_today(wallet.chain.id)):
        raise _over_cap(records, wallet, order, about)
    if node.usdc_of(address) - sum(entry.value for entry in records.unsettled(wallet.chain.id)) < order.value:
        raise ChaperoneError("no_usdc", "The wallet has too little USDC.")
    if not (has_relay or node.wei_of(address)):
        why = "This server has no relay" if order.value >= LEAST_RELAYED else "No relay takes less than 0.01 USDC"
        raise ChaperoneError("no_gas", f"{why}, and the wallet has no ETH for gas.")

    block, nonce = node.latest(), _approved_nonce(records, wallet, about, order.thread_id)
    until = max(block.time, int(min(time.time(), wallet.client.now()))) + VALID_SECONDS  # either clock may be fast
    signed = evm.authorise(
        wallet.vault.key, wallet.chain, to=payee.address, value=order.value, nonce=nonce, valid_before=until
    )
    entry = Entry(
        at=int(time.time()),
        chain_id=wallet.chain.id,
        first_block=block.number,
        handle=order.handle,
        thread_id=order.thread_id,
        key_digest=order.key_digest,
        authorisation=signed,
    )
    records.ledger.entries.append(entry)
    records.save_ledger()
    return entry


def _approved_nonce(records: WalletRecords, wallet: Wallet, about: dict[str, str], thread_id: str | None) -> str:
    """Get the server's approval for a nonce. It is saved first, so a lost answer cannot waste the owner's approval."""
    description, unsigned = " ".join(about.values()), records.ledger.unsigned
    nonce = unsigned.pop(description, None) or evm.new_nonce()
    records.ledger.unsigned = dict([*unsigned.items(), (description, nonce)][-UNSIGNED_KEPT:])
    records.save_ledger()
    try:
        asked = about | {"thread_id": thread_id, "nonce": nonce}
        status = part(wallet.client.call_unscreened("POST", "/wallet/payments", asked), "status", str)
    except ChaperoneError as refusal:
        if refusal.code not in ("owner_required", "idempotency_conflict"):
            raise
        del records.ledger.unsigned[description]  # its approval has lapsed, so the next try starts afresh
        records.save_ledger()
        raise
    if status != "go":
        raise ChaperoneError("ask_deals", "It waits for the owner, in the dashboard.")
    del records.ledger.unsigned[description]  # saved with the entry
    return nonce


def _over_cap(records: WalletRecords, wallet: Wallet, order: Order, about: dict[str, str]) -> ChaperoneError:
    is_too_large = order.value > records.limits.per_payment
    told = {"thread_id": order.thread_id, "over_cap": "payment" if is_too_large else "day"}
    said = "Only the owner can change the caps, in a terminal."
    try:
        wallet.client.call_unscreened("POST", "/wallet/payments", about | told)
    except NoAnswer:
        said += " The server gave no answer, so the dashboard may not show this."
    left = as_usdc(records.left_today(wallet.chain.id))
    cap = f"{as_usdc(records.limits.per_payment)} USDC a payment" if is_too_large else f"the {left} USDC left today"
    return ChaperoneError("over_cap", f"It is more than {cap}. {said}")


def _report(wallet: Wallet, entry: Entry, order: Order) -> Json:
    """Mark the entry as reported and return the result. A refused key is kept, so that repeating it never pays."""
    with ledger.opened(wallet.vault) as records:
        entry = records.entry(entry.authorisation.nonce)
        is_own = order.is_answered_by(entry)
        if order.key and not is_own and order.key_digest not in entry.turned_away:
            entry.turned_away = [*entry.turned_away, order.key_digest][-KEYS_TURNED_AWAY:]
        if entry.state in ("paid", "expired") and not entry.told_at:
            entry.told_at = int(time.time())
        records.save_ledger()
    if is_own or entry.state == "expired":
        return described(entry)
    is_paid = entry.state == "paid"
    reason, fact = ("already_paid", "has been paid") if is_paid else ("earlier_unsettled", "may yet be paid")
    said = f"This call paid nothing: the same sum {fact} to that contact, as `earlier` shows."
    return {"status": "refused", "reason": reason, "message": said, "earlier": described(entry)}
