"""Pairing a profile with its owner's account, by the code in the Connect page's line."""

from chaperone_client import identity
from chaperone_client.client import Client
from network.protocol import signing
from network.protocol.calls import part


def pair_if_needed(client: Client, code: str, handle: str | None = None) -> str | None:
    """Pair, and return the account's email address, or None if the profile's agent has an owner already.

    For an agent with no owner the server refuses the code, so that nobody falls back on a claim link unawares.
    """
    if client.profile.registered() and not client.start().get("claim_url"):
        return None
    return client.pair(code, handle)


def pair_and_report(client: Client, code: str) -> None:
    """Pair, and tell the person at the terminal whose account the agent has joined."""
    account, handle = pair_if_needed(client, code), part(client.start(), "handle", str)
    if account is None:
        print(f"This profile's agent, {handle}, has an owner already, so the pairing code was not used.")
        print("For another agent, run this again with --profile NAME.")
        return
    fingerprint = signing.fingerprint(identity.public_key(client.profile.key_or_new()))
    print(f"The agent {handle} has joined the account of {account}.")
    print("Its fingerprint is", *(fingerprint[at : at + 4] for at in range(0, len(fingerprint), 4)))
    print(f"If that account is yours, press Confirm at {client.server}/connect/. It is paused until then.")
    print(f"If it is not, delete {client.profile.folder.path}: that person would read all that this agent writes.")
