"""Puts a signed authorisation on the chain. An authorisation can be used only once, so submitting twice pays once."""

import time
from contextlib import suppress
from enum import Enum, auto

from chaperone_client.wallet import evm, ledger
from chaperone_client.wallet.ledger import Entry
from chaperone_client.wallet.node import NodeRefused
from chaperone_client.wallet.wallet import Wallet
from network.protocol.calls import ChaperoneError, Json, bad_reply, part
from network.protocol.wallet import STUCK_SECONDS, as_usdc

WAIT_SECONDS, POLL_SECONDS = 10, 0.25
GAS_LOCK = "wallet-gas.lock"
MOST_WEI = 10**15  # 0.001 ETH for one transfer, whatever the node says that gas costs


class TransactionOutcome(Enum):
    """What became of a transaction that is said to carry an authorisation."""

    UNSEEN = auto()
    FOREIGN = auto()
    WAITING = auto()
    REVERTED = auto()
    MINED = auto()

    @property
    def may_pay(self) -> bool:
        return self in (TransactionOutcome.WAITING, TransactionOutcome.MINED)


def submit(wallet: Wallet, entry: Entry, *, has_relay: bool) -> Json:
    """Submit through the relay, or else with the wallet's own gas. The result has no `status` once it is settled."""
    if entry.state != "signed":
        wallet.settle(entry)
        return {}
    notes: Json = {}
    under_way, obstacle = None, ChaperoneError("no_gas", "No relay takes it.")
    if has_relay and not _own_under_way(wallet, entry):
        try:
            claimed = _ask_relay(wallet, entry)
        except ChaperoneError as refusal:  # the relay may have submitted it all the same
            obstacle = refusal
        else:
            entry = _save_hashes(wallet, entry, relayed_tx=claimed)
            if (outcome := _wait(wallet, entry, claimed)).may_pay:
                under_way = claimed
            else:
                notes["warning"] = "The relay named a transaction that does not make this payment."
                obstacle = ChaperoneError("relay_failed", f"The relay's transaction is {outcome.name.lower()}.")
    if wallet.settle(entry).state != "signed":
        return notes

    is_left_to_relay = under_way and time.time() < entry.at + STUCK_SECONDS
    entry = entry if is_left_to_relay else _pay_own_gas(wallet, entry)
    if entry.own_tx and _wait(wallet, entry, entry.own_tx).may_pay:
        under_way = entry.own_tx
    if wallet.settle(entry).state != "signed":
        return notes
    if under_way:
        return notes | {"status": "submitted", "tx_hash": under_way}
    said = f"{obstacle.message} The wallet could not pay the gas itself. It can be paid for 30 minutes from `at`."
    return notes | {"status": "unknown", "reason": obstacle.code, "message": said}


def _ask_relay(wallet: Wallet, entry: Entry) -> str:
    reply = wallet.client.call_unscreened("POST", "/wallet/relay", entry.authorisation.model_dump(by_alias=True))
    try:
        return evm.word(part(reply, "tx_hash", str))
    except ValueError:
        raise bad_reply() from None


def _outcome_of(wallet: Wallet, entry: Entry, tx_hash: str) -> TransactionOutcome:
    if not (is_carried := wallet.node.carries(tx_hash, entry.authorisation)):
        return TransactionOutcome.UNSEEN if is_carried is None else TransactionOutcome.FOREIGN
    if (transfers := wallet.node.transfers_in(tx_hash)) is None:
        return TransactionOutcome.WAITING
    return TransactionOutcome.MINED if transfers else TransactionOutcome.REVERTED


def _wait(wallet: Wallet, entry: Entry, tx_hash: str) -> TransactionOutcome:
    deadline = time.monotonic() + WAIT_SECONDS
    pending = (TransactionOutcome.UNSEEN, TransactionOutcome.WAITING)
    while (outcome := _outcome_of(wallet, entry, tx_hash)) in pending and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    return outcome


def _own_under_way(wallet: Wallet, entry: Entry) -> bool:
    return bool(entry.own_tx and _outcome_of(wallet, entry, entry.own_tx).may_pay)


def _pay_own_gas(wallet: Wallet, entry: Entry) -> Entry:
    """Submit with the wallet's own ETH. The server is asked again first, because a paused agent must not do this."""
    node, terms = wallet.node, entry.authorisation
    with wallet.vault.folder.locked(GAS_LOCK), suppress(NodeRefused):  # or two could take one transaction number
        with ledger.opened(wallet.vault) as records:
            entry = records.entry(terms.nonce)
        if _own_under_way(wallet, entry):
            return entry
        quote = node.quote(terms.sender, terms)
        if quote.most_wei > min(MOST_WEI, node.wei_of(terms.sender)):
            return entry
        about = {"to_handle": entry.handle, "to_address": terms.to, "amount_usdc": as_usdc(entry.value)}
        cleared = wallet.client.call_unscreened("POST", "/wallet/payments", about | {"nonce": terms.nonce})
        if part(cleared, "status", str) == "go":
            number = node.transactions_of(terms.sender, with_pending=True)
            tx_hash, raw = evm.transaction(wallet.vault.key, wallet.chain, terms, number=number, **vars(quote))
            entry = _save_hashes(wallet, entry, own_tx=tx_hash)
            node.broadcast(raw)
    return entry


def _save_hashes(wallet: Wallet, entry: Entry, **hashes: str) -> Entry:
    with ledger.opened(wallet.vault) as records:
        entry = records.entry(entry.authorisation.nonce)
        for name, tx_hash in hashes.items():
            setattr(entry, name, tx_hash)
        records.save_ledger()
    return entry
