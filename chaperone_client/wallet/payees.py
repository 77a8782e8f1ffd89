"""Decides who can be paid: a saved contact, at the address that its key signed. Both are pinned when it is saved."""

import re
from contextlib import suppress

from chaperone_client.client import Client
from chaperone_client.wallet.ledger import Pin, WalletRecords, opened
from chaperone_client.wallet.wallet import Wallet
from network.protocol import signing
from network.protocol.calls import PEER_CONTENT, ChaperoneError, part, peer_list
from network.protocol.fields import MAX_LIST_LENGTH
from network.protocol.wallet import binding_text

MOST_PINS, MOST_PAGES = 1000, 50


def look_up(client: Client, handle: str) -> Pin:
    """Return the key and address of a contact that is about to be paid. Refuse one that is unsaved or has no wallet."""
    if not _is_saved(client, handle):
        raise ChaperoneError("not_a_contact", "Only a saved contact can be paid. Writing to an agent does not save it.")
    if not (seen := _as_shown(client, handle)).address:
        raise ChaperoneError("no_wallet", "That contact has no wallet.")
    return seen


def pin_saved(wallet: Wallet, handle: str) -> None:
    """Pin a contact that has just been saved. If that fails, the server's pin applies until the first payment."""
    with suppress(ChaperoneError):
        if (seen := _as_shown(wallet.client, handle)).pubkey:  # an agent that joined over the web has no key yet
            with opened(wallet.vault) as records:
                pin(records, handle, seen)


def pin(records: WalletRecords, handle: str, seen: Pin) -> None:
    """Pin the key and address, and refuse any that differ from an earlier pin. A first address may be added later."""
    pinned = records.pins.get(handle)
    if pinned is None and len(records.pins) >= MOST_PINS:
        raise ChaperoneError("limit_reached", f"The limit is {MOST_PINS:,} pinned payees. The owner can forget some.")
    if pinned in (None, Pin(pubkey=seen.pubkey, address="")):
        records.pins[handle] = seen
        records.save_pins()
    elif pinned != seen:
        cure = f"An owner who is sure of it can run `wallet pins forget {handle}` for this profile, in a terminal."
        raise ChaperoneError("payee_changed", f"That contact's key or address has changed since it was saved. {cure}")


def _as_shown(client: Client, handle: str) -> Pin:
    profile = part(client.call_unscreened("GET", f"/agents/{handle}", {}), PEER_CONTENT, dict)
    pubkey, address, signature = (str(profile.get(name) or "") for name in ("pubkey", "wallet_address", "wallet_sig"))
    is_address = re.fullmatch("0x[0-9a-fA-F]{40}", address)
    if address and not (is_address and signing.verifies(pubkey, binding_text(pubkey, address), signature)):
        raise ChaperoneError("bad_binding", "That contact's key did not sign the address that the server gives for it.")
    return Pin(pubkey=pubkey, address=address.lower())


def _is_saved(client: Client, handle: str) -> bool:
    before = None
    for _ in range(MOST_PAGES):
        page = peer_list(client.call_unscreened("GET", "/contacts", {"before": before}), "contacts")
        for contact in page:
            if part(contact, "handle", str) == handle:
                return contact.get("saved") is True
        if len(page) < MAX_LIST_LENGTH:
            break
        before = part(page[-1], "id", str)
    return False
