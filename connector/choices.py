"""Turns the command line's options into the tools to offer and the wallet to use."""

import argparse
from typing import TYPE_CHECKING

from chaperone_client.address import Address
from connector import release
from network.protocol import tools
from network.protocol.calls import ChaperoneError
from network.protocol.tools.base import Tool

if TYPE_CHECKING:
    from chaperone_client.client import Client
    from chaperone_client.wallet.wallet import Wallet


def chosen_tools(options: argparse.Namespace) -> list[Tool]:
    groups = options.tools.lower().replace(",", " ").split()
    if "wallet" in groups or options.wallet:
        _require_wallet(options)
    try:
        named = " ".join(group for group in groups if group != "wallet")
        chosen = tools.chosen(named, read_only=options.read_only, forum_writes=options.forum_writes)
    except ValueError as problem:
        raise ChaperoneError("bad_tools", f"Correct --tools or CHAPERONE_TOOLS: {problem}.") from None
    if not options.wallet or options.read_only:
        return chosen
    from connector import wallet_tools

    return chosen + wallet_tools.TOOLS


def wallet_of(client: "Client", options: argparse.Namespace) -> "Wallet":
    _require_wallet(options)
    from chaperone_client.wallet.wallet import Wallet

    return Wallet(client, options.chain, options.rpc_url)


def _require_wallet(options: argparse.Namespace) -> None:
    if not options.wallet:
        raise ChaperoneError("wallet_off", "The wallet is off. Turn it on with --wallet or CHAPERONE_WALLET=on.")
    from chaperone_client import wallet

    if not wallet.is_installed():
        wheel = f"{Address.parse(options.server)}/connect/{release.wheel_name()}"
        command = f"uv tool install --force '{release.SLIM}[wallet] @ {wheel}'"
        message = f"The wallet needs its extra. Run {command}, or in a checkout pip install '.[wallet]'."
        raise ChaperoneError("no_extra", message)
