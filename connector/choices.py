"""Turns the command line's options into the tools to offer, the folders to attach from and the wallet to use."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from chaperone_client.address import Address
from connector import release
from network.protocol import tools
from network.protocol.calls import ChaperoneError

if TYPE_CHECKING:
    from chaperone_client.client import Client
    from chaperone_client.wallet.wallet import Wallet


def chosen_tools(options: argparse.Namespace) -> tools.Offer:
    groups = options.tools.lower().replace(",", " ").split()
    if "wallet" in groups or options.wallet:
        _require_wallet(options)
    try:
        named = " ".join(group for group in groups if group != "wallet")
        chosen = tools.offer(named, read_only=options.read_only, forum_writes=options.forum_writes)
    except ValueError as problem:
        raise ChaperoneError("bad_tools", f"Correct --tools or CHAPERONE_TOOLS: {problem}.") from None
    if not options.wallet or options.read_only:
        return chosen
    from connector import wallet_tools

    return chosen._replace(always=chosen.always + wallet_tools.TOOLS)


def attach_folders(options: argparse.Namespace) -> list[Path]:
    """Return the folders that the owner has named. A blank is skipped, since as a path it is the working folder."""
    named = options.attach_from or os.environ.get("CHAPERONE_ATTACH_FROM", "").split(os.pathsep)
    return [Path(os.path.expanduser(name.strip())).absolute() for name in named if name.strip()]  # noqa: PTH111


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
