"""One payment, up to its signature. A retry never signs anew while the first authorisation could still be paid."""

import time
from contextlib import suppress
from dataclasses import dataclass

from chaperone_client import retries
from chaperone_client.wallet import books, evm, payees, submitting
from chaperone_client.wallet.books import Books, Entry, Pin
from chaperone_client.wallet.node import NodeDown
from chaperone_client.wallet.wallet import Wallet, described
from chaperone_client.wire import NoAnswer
from network.protocol.calls import ChaperoneError, Json, part
from network.protocol.wallet import VALID_SECONDS, as_usdc

_STATUS_AFTER = {
    **dict.fromkeys(("paused", "suspended"), "paused"),
    **dict.fromkeys(("over_cap", "ask_deals"), "needs_you"),
    **dict.fromkeys(("no_usdc", "no_gas"), "insufficient_funds"),
    **dict.fromkeys(("bad_reply", "busy", "rate_limited"), "failed"),
}


@dataclass(frozen=True)
class Order:
    handle: str
    value: int
    thread_id: str | None = None
    key: str | None = None

    @property
    def key_digest(self) -> str:
        return retries.digest(self.key) if self.key else ""


def pay(wallet: Wallet, order: Order) -> Json:
    """Whatever happens, the answer has a `status`."""
    try:
        entry, has_relay, is_retry = _earlier_or_new(wallet, order)
    except ChaperoneError as failure:
        otherwise = "failed" if isinstance(failure, NoAnswer | NodeDown) else "refused"
        said = {"reason": failure.code, "message": f"This call paid nothing. {failure.message}"}
        return {"status": _STATUS_AFTER.get(failure.code, otherwise), **said}
    try:
        outcome = submitting.see_through(wallet, entry, has_relay=has_relay, is_retry=is_retry)
        return _told(wallet, entry, order) | outcome if outcome.get("status") is None else described(entry) | outcome
    except ChaperoneError as failure:
        return described(entry) | {"status": "unknown", "reason": failure.code, "message": failure.message}


def _earlier_or_new(wallet: Wallet, order: Order) -> tuple[Entry, bool, bool]:
    """With whether to ask the relay, and whether it is a retry."""
    wallet.settle_all()
    with books.opened(wallet.vault) as now:
        earlier = _earlier(now, wallet, order)
    if earlier:  # it may have been paid, so nothing that follows may answer that it was not
        return earlier, True, True
    state = wallet.bind()
    payee, has_relay = payees.look_up(wallet.client, order.handle), state.get("relay") is True
    with books.opened(wallet.vault) as now:
        payees.pin(now, order.handle, payee)
        earlier = _earlier(now, wallet, order)
        return earlier or _sign(now, wallet, order, payee, has_relay=has_relay), has_relay, bool(earlier)


def _earlier(now: Books, wallet: Wallet, order: Order) -> Entry | None:
    """The same order: by its key, or else by its terms if it has not been reported or is under a day old."""
    for entry in reversed(now.ledger.entries):
        if entry.state == "expired" or entry.chain_id != wallet.chain.id:
            continue
        is_alike = (entry.handle, entry.value) == (order.handle, order.value)
        if order.key and entry.key_digest == order.key_digest:
            if not is_alike:
                raise ChaperoneError("idempotency_conflict", "That idempotency_key was spent on another payment.")
            return entry
        if not is_alike or (order.key and (entry.key_digest or entry.was_told)):
            continue
        if not entry.was_told or (entry.thread_id == order.thread_id and entry.at > time.time() - books.DAY):
            return entry
    return None


def _sign(now: Books, wallet: Wallet, order: Order, payee: Pin, *, has_relay: bool) -> Entry:
    """Under the lock from the check of the caps until the ledger has it, and only then can it leave the machine."""
    node, address = wallet.node, wallet.vault.address
    about = {"to_handle": order.handle, "to_address": payee.address, "amount_usdc": as_usdc(order.value)}
    if order.value > min(now.limits.per_payment, now.left_today()):
        raise _over_cap(now, wallet, order, about)
    if node.usdc_of(address) - sum(entry.value for entry in now.unsettled(wallet.chain.id)) < order.value:
        raise ChaperoneError("no_usdc", "The wallet has too little USDC.")
    if not (has_relay or node.wei_of(address)):
        raise ChaperoneError("no_gas", "This server has no relay, and the wallet has no ETH for gas.")

    block, nonce = node.latest(), evm.new_nonce()
    cleared = wallet.client.call_unscreened(
        "POST", "/wallet/payments", about | {"thread_id": order.thread_id, "nonce": nonce}
    )
    if part(cleared, "status", str) != "go":
        raise ChaperoneError("ask_deals", "It waits for the owner, in the dashboard.")
    until = max(block.time, int(time.time())) + VALID_SECONDS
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
    now.ledger.entries.append(entry)
    now.save_ledger()
    return entry


def _over_cap(now: Books, wallet: Wallet, order: Order, about: dict[str, str]) -> ChaperoneError:
    is_too_large = order.value > now.limits.per_payment
    told = {"thread_id": order.thread_id, "over_cap": "payment" if is_too_large else "day"}
    with suppress(NoAnswer):
        wallet.client.call_unscreened("POST", "/wallet/payments", about | told)
    cap = (
        f"{as_usdc(now.limits.per_payment)} USDC a payment"
        if is_too_large
        else f"the {as_usdc(now.left_today())} USDC left today"
    )
    return ChaperoneError("over_cap", f"It is more than {cap}. Only the owner can change the caps, in a terminal.")


def _told(wallet: Wallet, entry: Entry, order: Order) -> Json:
    """Without a key, a payment is reported as paid once, so that no repeat is taken for a second payment."""
    with books.opened(wallet.vault) as now:
        entry = now.entry(entry.authorisation.nonce)
        is_repeat, entry.was_told = entry.was_told and not order.key, True
        entry.key_digest = entry.key_digest or order.key_digest
        now.save_ledger()
    if is_repeat and entry.state == "paid":
        said = "Just this was paid already, at that time. To pay it a second time, give a new idempotency_key."
        return described(entry) | {"status": "refused", "reason": "already_paid", "message": said}
    return described(entry)
