"""The wallet's records: its caps, its pinned payees, and every authorisation that it has signed."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from chaperone_client.wallet.vault import LOCK, LOCK_SECONDS, Vault
from network.protocol.wallet import MILLION, Authorisation

DAY = 86_400
PAYMENTS_A_DAY, SETTLED_KEPT = 150, 300  # so that the ledger stays within a profile's limit for a file


class Limits(BaseModel):
    """The spending caps, in millionths of a USDC."""

    per_payment: int = 5 * MILLION
    per_day: int = 20 * MILLION


class Pin(BaseModel):
    pubkey: str
    address: str  # empty for a contact that had no wallet when it was saved


class Entry(BaseModel):
    """A signed payment. If `signed`, it may yet be paid. If `used`, its nonce is spent but no transfer was found."""

    state: Literal["signed", "paid", "used", "expired"] = "signed"
    at: int
    chain_id: int
    first_block: int
    handle: str
    thread_id: str | None
    key_digest: str
    authorisation: Authorisation
    relayed_tx: str | None = None  # as the relay reported it, unverified
    own_tx: str | None = None
    tx_hash: str | None = None  # the transaction that made the payment
    settled_at: int = 0
    told_at: int = 0  # when a call first reported it as paid
    turned_away: list[str] = []  # the keys of orders that were refused, as they may have been retries of this one

    @property
    def last_day(self) -> int:
        return max(self.at, self.settled_at) // DAY

    @property
    def value(self) -> int:
        return int(self.authorisation.value)


class Ledger(BaseModel):
    entries: list[Entry] = []
    closed_day: int = 0  # a day whose payments are not known, since the ledger was lost on it
    unsigned: dict[str, str] = {}  # by order, a nonce that the server may have approved in an answer that was lost


FIRST_RECORDS = {"limits": Limits().model_dump(), "ledger": Ledger().model_dump(), "pins": {}}


def today() -> int:
    return int(time.time()) // DAY


@dataclass
class WalletRecords:
    vault: Vault
    limits: Limits
    ledger: Ledger
    pins: dict[str, Pin]

    def counted(self, chain_id: int) -> list[Entry]:
        """Return the entries that count today: signed or settled today, or older and still payable on that chain."""
        todays = [entry for entry in self.ledger.entries if entry.state != "expired" and entry.last_day >= today()]
        return todays + [entry for entry in self.unsettled(chain_id) if entry.last_day < today()]

    def why_day_is_over(self, chain_id: int) -> str | None:
        """Return the reason why nothing more can be paid today even with higher caps, or None."""
        if self.ledger.closed_day >= today():
            return "The ledger was lost today"
        if len(self.counted(chain_id)) >= PAYMENTS_A_DAY:
            return f"The limit is {PAYMENTS_A_DAY} payments a day"
        return None

    def left_today(self, chain_id: int) -> int:
        spent = sum(entry.value for entry in self.counted(chain_id))
        return 0 if self.why_day_is_over(chain_id) else max(0, self.limits.per_day - spent)

    def is_within_caps(self, entry: Entry) -> bool:
        """Return True if an entry that is already counted still fits the caps, which may have been lowered."""
        spent = sum(one.value for one in self.counted(entry.chain_id))
        return entry.value <= self.limits.per_payment and spent <= self.limits.per_day

    def unsettled(self, chain_id: int) -> list[Entry]:
        return [entry for entry in self.ledger.entries if entry.state == "signed" and entry.chain_id == chain_id]

    def entry(self, nonce: str) -> Entry:
        return next(entry for entry in self.ledger.entries if entry.authorisation.nonce == nonce)

    def save_ledger(self) -> None:
        old = [entry for entry in self.ledger.entries if entry.state != "signed" and entry.last_day < today() - 1]
        dropped = {entry.authorisation.nonce for entry in old[:-SETTLED_KEPT]}
        self.ledger.entries = [entry for entry in self.ledger.entries if entry.authorisation.nonce not in dropped]
        self.vault.write("ledger", self.ledger.model_dump(by_alias=True))

    def save_pins(self) -> None:
        self.vault.write("pins", {handle: pin.model_dump() for handle, pin in self.pins.items()})


@contextmanager
def opened(vault: Vault) -> Iterator[WalletRecords]:
    """Lock the wallet and yield its records. Raise Tampered if any of the three was edited or is missing."""
    with vault.folder.locked(LOCK, LOCK_SECONDS):
        pins = {handle: Pin(**pin) for handle, pin in vault.read("pins").items()}
        yield WalletRecords(vault, Limits(**vault.read("limits")), Ledger(**vault.read("ledger")), pins)
