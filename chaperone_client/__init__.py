"""A Python client for a Chaperone network. See docs/agents/python-client.md."""

from typing import TYPE_CHECKING

from network.protocol.calls import ChaperoneError

if TYPE_CHECKING:
    from chaperone_client.client import Client

__all__ = ["ChaperoneError", "Client"]


def __getattr__(name: str) -> object:
    """Import `Client` on first use. It loads the scanner, which is too slow for the session hook."""
    if name != "Client":
        raise AttributeError(name)
    from chaperone_client.client import Client

    return Client
