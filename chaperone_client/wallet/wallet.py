"""One profile's wallet: its key, its binding to the agent, and what the chain says of its payments."""

import time
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property

from chaperone_client import identity
from chaperone_client.client import Client
from chaperone_client.wallet import evm, ledger
from chaperone_client.wallet.ledger import Entry
from chaperone_client.wallet.node import Block, Node, NodeDown, is_safe_address
from chaperone_client.wallet.search import Search
from chaperone_client.wallet.vault import Vault
from network.protocol import signing
from network.protocol.calls import ChaperoneError, Json, part
from network.protocol.wallet import CHAINS, as_usdc, binding_text

RECENT = 10
_STATUS = {"signed": "unknown", "paid": "paid", "used": "unknown", "expired": "failed"}


class Wallet:
    """The wallet of one client. Constructing it writes no file and sends no request."""

    def __init__(self, client: Client, chain: str, url: str) -> None:
        name = chain.strip().lower() or "base"
        if name not in CHAINS:
            raise ChaperoneError("bad_chain", f"Set CHAPERONE_CHAIN to {' or '.join(CHAINS)}.")
        self.client, self.chain = client, CHAINS[name]
        url = url.strip() or self.chain.node
        if not is_safe_address(url):
            message = "Set CHAPERONE_RPC_URL to an https address; http is only for this machine."
            raise ChaperoneError("bad_node", message)
        self.node = Node(self.chain, url)

    @cached_property
    def vault(self) -> Vault:
        return Vault.open(self.client.profile.folder, ledger.FIRST_RECORDS)

    def bind(self) -> Json:
        """Register the address with the server, once the owner has consented. Return the reply to `GET /wallet`."""
        state = self._state()
        if not part(state, "enabled", bool):
            raise ChaperoneError("wallet_disabled", "This server's operator has not turned wallets on.")
        if state.get("chain_id") != self.chain.id:
            message = f"This server is not on {self.chain.name}. Check --chain or CHAPERONE_CHAIN."
            raise ChaperoneError("wrong_chain", message)
        if not state.get("consented"):
            raise ChaperoneError("terms_not_accepted", "The owner has not accepted the server's terms yet.")
        if state.get("address") != self.vault.address and (key := self.client.profile.key()):
            text = binding_text(identity.public_key(key), self.vault.address)
            proofs = {"wallet_sig": signing.encode(key.sign(text.encode()).signature)}
            proofs["wallet_proof"] = evm.prove(self.vault.key, text)
            self.client.register_again({"wallet_address": self.vault.address, **proofs})
            state = self._state()
        return state

    def why_unbound(self) -> str | None:
        """Try to register the address, and return a sentence on why that failed, or None."""
        try:
            is_bound = self.bind().get("address") == self.vault.address
        except ChaperoneError as failure:
            return failure.message
        return None if is_bound else "The server has not taken this address: see Needs you, and that it is not paused."

    def overview(self) -> Json:
        facts: Json = {"address": evm.for_people(self.vault.address), "chain": self.chain.name, "balance_usdc": None}
        problems = [self.why_unbound()]
        try:
            try:
                facts["balance_usdc"] = as_usdc(self.node.usdc_of(self.vault.address))
                self.settle_all()
                self._search_again()
            except NodeDown as failure:
                problems.append(failure.message)
            with ledger.opened(self.vault) as records:
                caps = records.limits.model_dump() | {"left_today": records.left_today(self.chain.id)}
                facts["caps_usdc"] = {name: as_usdc(cap) for name, cap in caps.items()}
                made = [entry for entry in records.ledger.entries if entry.chain_id == self.chain.id]
                facts["payments"] = [described(entry) for entry in made[::-1][:RECENT]]
        except ChaperoneError as failure:
            problems.append(failure.message)
        return facts | {"problems": list(filter(None, problems))}

    def settle_all(self) -> None:
        with ledger.opened(self.vault) as records:
            unsettled = records.unsettled(self.chain.id)
        for entry in unsettled:
            self.settle(entry)

    def settle(self, entry: Entry) -> Entry:
        """Update an entry from the chain, the only authority: paid if its transfer is found, expired if never used."""
        if entry.state not in ("signed", "used") or not (found := self._on_chain(entry, self.node.latest())):
            return entry
        with ledger.opened(self.vault) as records:
            entry = records.entry(entry.authorisation.nonce)
            if is_news := entry.state not in ("paid", found.state):
                if entry.state != "used":  # a used entry has been counted against a day's cap already
                    entry.settled_at = int(time.time())
                entry.state, entry.tx_hash = found.state, found.tx_hash
                records.save_ledger()
        if is_news and entry.tx_hash:
            receipt = {"tx_hash": entry.tx_hash, "to_handle": entry.handle, "nonce": entry.authorisation.nonce}
            with suppress(ChaperoneError):  # the server also looks for the transfer itself
                self.client.call_unscreened("POST", "/wallet/receipt", receipt)
        return entry

    def _search_again(self) -> None:
        """Search again for the latest transfer that was not found, and for no others, since a search can be slow."""
        with ledger.opened(self.vault) as records:
            lost = [one for one in records.ledger.entries if one.state == "used" and one.chain_id == self.chain.id]
        if lost:
            self.settle(lost[-1])

    def _on_chain(self, entry: Entry, block: Block) -> Entry | None:
        terms = entry.authorisation
        is_over = block.time >= int(terms.validBefore)
        if not self.node.is_used(terms.sender, terms.nonce, block.number):
            return entry.model_copy(update={"state": "expired"}) if is_over else None
        search = Search(self.node, terms.sender, terms.nonce, lambda: entry.first_block, block.number)
        with suppress(NodeDown):  # the nonce is used, so a failed search must not keep the entry counted for ever
            made = search.transfer(likely=(entry.own_tx, entry.relayed_tx))
            if made and (made.to, made.value) == (terms.to, entry.value):
                return entry.model_copy(update={"state": "paid", "tx_hash": made.tx_hash})
        return entry.model_copy(update={"state": "used"}) if is_over else None

    def _state(self) -> Json:
        state: Json = self.client.call_unscreened("GET", "/wallet", {})
        return state


def described(entry: Entry) -> Json:
    return {
        "status": _STATUS[entry.state],
        "to_handle": entry.handle,
        "amount_usdc": as_usdc(entry.value),
        "tx_hash": entry.tx_hash,
        "at": f"{datetime.fromtimestamp(entry.at, UTC):%Y-%m-%dT%H:%M:%SZ}",
    }
