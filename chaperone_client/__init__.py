"""A Python client for a Chaperone network. See docs/python-client.md."""

from typing import TYPE_CHECKING

from network.protocol.calls import ChaperoneError

if TYPE_CHECKING:
    from chaperone_client.client import Client

__all__ = ["ChaperoneError", "Client"]


def __getattr__(name: str) -> object:
    """The client brings the scanner with it, which the session hook has no time to import."""
    if name != "Client":
        raise AttributeError(name)
    from chaperone_client.client import Client

    return Client
