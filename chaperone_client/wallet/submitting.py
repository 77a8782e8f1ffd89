"""Getting a signed authorisation on to the chain. It can be used only once, so offering it twice pays once."""

import time
from contextlib import suppress

from chaperone_client.wallet import evm
from chaperone_client.wallet.books import Entry
from chaperone_client.wallet.node import NodeRefused
from chaperone_client.wallet.wallet import Wallet
from network.protocol.calls import ChaperoneError, Json, part
from network.protocol.wallet import as_usdc

WAIT_SECONDS, POLL_SECONDS = 10, 0.25
GAS_LOCK = "wallet-gas.lock"
MOST_WEI = 10**15  # 0.001 ETH for one transfer, whatever the node says that gas costs


def see_through(wallet: Wallet, entry: Entry, *, has_relay: bool) -> Json:
    """Has no `status` if the chain has settled it, which the ledger then says."""
    if entry.state != "signed":
        wallet.settle(entry)
        return {}
    claimed = _ask_relay(wallet, entry) if has_relay else None
    is_carried = _wait(wallet, entry, claimed) if claimed else False
    notes: Json = {}
    if claimed and is_carried is False:
        notes["warning"] = "The relay named a transaction that does not make this payment."
    if wallet.settle(entry).state != "signed":
        return notes
    if is_carried:
        return {"status": "submitted", "tx_hash": claimed}

    own = _pay_own_gas(wallet, entry)
    if own:
        _wait(wallet, entry, own)
    if wallet.settle(entry).state != "signed":
        return notes
    if own:
        return notes | {"status": "submitted", "tx_hash": own}
    said = "No relay is known to have submitted it, and the wallet cannot pay the gas. It can be paid for 30 minutes."
    return notes | {"status": "unknown", "reason": "no_gas", "message": said}


def _ask_relay(wallet: Wallet, entry: Entry) -> str | None:
    """The hash that it claims. A refusal is no more to be believed than that."""
    with suppress(ChaperoneError, ValueError):
        reply = wallet.client.call_unscreened("POST", "/wallet/relay", entry.authorisation.model_dump(by_alias=True))
        return evm.word(part(reply, "tx_hash", str))
    return None


def _wait(wallet: Wallet, entry: Entry, tx_hash: str) -> bool:
    """Until that transaction is in a block, or plainly is another. Returns whether it carries this authorisation."""
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        is_carried = wallet.node.carries(tx_hash, entry.authorisation)
        if is_carried is False or time.monotonic() > deadline:
            return bool(is_carried)
        if is_carried and wallet.node.transfers_in(tx_hash) is not None:
            return True
        time.sleep(POLL_SECONDS)


def _pay_own_gas(wallet: Wallet, entry: Entry) -> str | None:
    """The mode is read again first, since this is one more thing that a paused agent must not do."""
    node, terms = wallet.node, entry.authorisation
    with wallet.vault.folder.locked(GAS_LOCK), suppress(NodeRefused):  # the lock keeps two from taking one number
        quote = node.quote(terms.sender, terms)
        if quote.most_wei > min(MOST_WEI, node.wei_of(terms.sender)):
            return None
        about = {"to_handle": entry.handle, "to_address": terms.to, "amount_usdc": as_usdc(entry.value)}
        cleared = wallet.client.call_unscreened("POST", "/wallet/payments", about | {"nonce": terms.nonce})
        if part(cleared, "status", str) == "go":
            number = node.transactions_of(terms.sender, with_pending=True)
            tx_hash, raw = evm.transaction(wallet.vault.key, wallet.chain, terms, number=number, **vars(quote))
            node.broadcast(raw)
            return tx_hash
    return None
