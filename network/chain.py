"""The server's access to the blockchain. The wallet's optional libraries are imported here, on first use."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.functional import SimpleLazyObject

from network.protocol.errors import WalletDisabled
from network.protocol.wallet import CHAINS, Chain

if TYPE_CHECKING:
    from chaperone_client.wallet import evm as evm
    from chaperone_client.wallet.node import Node
else:
    evm = SimpleLazyObject(lambda: import_module("chaperone_client.wallet.evm"))


def current() -> Chain:
    if not settings.WALLET:
        raise WalletDisabled
    return CHAINS[settings.WALLET["chain"]]


def node() -> "Node":
    """Return the client for the configured node. Its methods raise ChaperoneError when they fail."""
    return _node(current(), settings.WALLET["node_api"])


def relayer_key() -> bytes | None:
    return bytes.fromhex(settings.WALLET.get("relayer_key", "")) or None


@cache
def _node(chain: Chain, url: str) -> "Node":
    from chaperone_client.wallet.node import Node

    return Node(chain, url)
