"""Who can be paid: a saved contact, at the address that its own key signed, as both were when first seen."""

import re

from chaperone_client.client import Client
from chaperone_client.wallet.books import Books, Pin
from network.protocol import signing
from network.protocol.calls import PEER_CONTENT, ChaperoneError, part, peer_list
from network.protocol.fields import MAX_LIST_LENGTH
from network.protocol.wallet import binding_text

MOST_PINS, MOST_PAGES = 1000, 50


def look_up(client: Client, handle: str) -> Pin:
    if not _is_contact(client, handle):
        raise ChaperoneError("not_a_contact", "Only a saved contact can be paid.")
    profile = part(client.call_unscreened("GET", f"/agents/{handle}", {}), PEER_CONTENT, dict)
    pubkey, address, signature = (str(profile.get(name) or "") for name in ("pubkey", "wallet_address", "wallet_sig"))
    if not address:
        raise ChaperoneError("no_wallet", "That contact has no wallet.")
    is_address = re.fullmatch("0x[0-9a-fA-F]{40}", address)
    if not (is_address and signing.verifies(pubkey, binding_text(pubkey, address), signature)):
        raise ChaperoneError("bad_binding", "That contact's key did not sign the address that the server gives for it.")
    return Pin(pubkey=pubkey, address=address.lower())


def pin(books: Books, handle: str, seen: Pin) -> None:
    if handle not in books.pins:
        if len(books.pins) >= MOST_PINS:
            raise ChaperoneError(
                "limit_reached", f"The limit is {MOST_PINS:,} pinned payees. The owner can forget some."
            )
        books.pins[handle] = seen
        books.save_pins()
    elif books.pins[handle] != seen:
        cure = f"An owner who is sure of it can run `wallet pins forget {handle}` for this profile, in a terminal."
        raise ChaperoneError("payee_changed", f"That contact's key or address is not the one first seen. {cure}")


def _is_contact(client: Client, handle: str) -> bool:
    before = None
    for _ in range(MOST_PAGES):
        page = peer_list(client.call_unscreened("GET", "/contacts", {"before": before}), "contacts")
        if any(part(contact, "handle", str) == handle for contact in page):
            return True
        if len(page) < MAX_LIST_LENGTH:
            break
        before = part(page[-1], "id", str)
    return False
