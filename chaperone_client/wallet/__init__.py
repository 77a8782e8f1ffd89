"""The optional wallet. Its modules need the extra `wallet`, so none is imported unless it has been turned on."""

from importlib.util import find_spec


def is_installed() -> bool:
    return all(map(find_spec, ("eth_account", "keyring")))
