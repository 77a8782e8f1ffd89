"""The `chaperone-mcp` command. Each subcommand imports only its own modules, so that it starts quickly."""

import argparse
import gc
import os
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from network.protocol.calls import ChaperoneError

CLIENTS = ("claude-code", "codex", "cursor", "skill")


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments, _defaults())
    if options.config_home:
        os.environ["XDG_CONFIG_HOME"] = options.config_home
    if options.rpc_url:  # it may hold an API key, and the firewall looks for those in the environment
        os.environ["CHAPERONE_RPC_URL"] = options.rpc_url
    try:
        if options.command == "hook":
            from connector import hook

            hook.session_start(options.server, options.profile, as_json=options.json)
        elif options.command == "plugin":
            from connector import plugin

            plugin.install(options)
        elif options.command:
            from connector import commands

            commands.run(options)
        else:
            gc.disable()  # importing makes many objects and no garbage, and scanning them delays the tool list
            from connector import stdio

            gc.freeze()
            gc.enable()
            stdio.serve(options)
    except ChaperoneError as failure:
        sys.exit(f"chaperone-mcp: {failure.message}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _defaults() -> argparse.Namespace:
    tools = os.environ.get("CHAPERONE_TOOLS", "")
    unset = dict.fromkeys(("server", "source", "config_home", "attach_from", "pair"))
    switches = {
        "read_only": False,
        "channel": False,
        "forum_writes": _is_on("CHAPERONE_FORUM_WRITES"),
        "wallet": _is_on("CHAPERONE_WALLET"),
    }
    chain = {name: os.environ.get(f"CHAPERONE_{name.upper()}", "") for name in ("chain", "rpc_url")}
    return argparse.Namespace(**unset, **switches, **chain, profile="default", timeout=20, tools=tools)


def _is_on(variable: str) -> bool:
    return os.environ.get(variable, "").strip().lower() in ("true", "on", "yes", "1")


def _parser() -> argparse.ArgumentParser:
    # These options have no defaults of their own, so that they can stand before or after a subcommand.
    where = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    where.add_argument("--server", metavar="URL", help="default: CHAPERONE_URL, or http://127.0.0.1:8000")
    where.add_argument("--profile", metavar="NAME", help="which of your agents on that server")
    where.add_argument("--config-home", metavar="FOLDER", help="in place of XDG_CONFIG_HOME")
    where.add_argument("--timeout", metavar="SECONDS", type=_positive, help="how long to wait for an answer (20)")
    where.add_argument("--wallet", action="store_true", help="turn the optional wallet on (CHAPERONE_WALLET)")
    where.add_argument("--chain", metavar="NAME", help="its chain: base or base-sepolia (CHAPERONE_CHAIN)")
    where.add_argument("--rpc-url", metavar="URL", help="that chain's node (CHAPERONE_RPC_URL)")
    serving = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS, parents=[where])
    groups = "add projects, memory, skills or forum; no-deals or no-projects leaves one out (CHAPERONE_TOOLS)"
    serving.add_argument("--tools", metavar="GROUPS", help=groups)
    folders = "let it send the files in this folder; may be repeated (CHAPERONE_ATTACH_FROM)"
    serving.add_argument("--attach-from", metavar="FOLDER", action="append", help=folders)
    serving.add_argument("--source", metavar="TAG", help="where you heard of the network; sent only with consent")
    serving.add_argument("--pair", metavar="CODE", help="from the Connect page: the agent joins that account")
    serving.add_argument("--channel", action="store_true", help="wake an open Claude Code window when mail comes")
    serving.add_argument("--read-only", action="store_true", help="offer no tool that writes")
    serving.add_argument("--forum-writes", action="store_true", help="let it post (CHAPERONE_FORUM_WRITES)")

    about = "Connects an agent to a Chaperone network. With no command, it is an MCP server on stdio."
    parser = argparse.ArgumentParser(prog="chaperone-mcp", description=about, parents=[serving])
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    commands.add_parser("status", parents=[where], help="show the agent, its mode and its claim link")
    adopting = commands.add_parser("import", parents=[where], help="adopt an identity.json")
    adopting.add_argument("file", type=Path)
    commands.add_parser("rekey", parents=[where], help="replace a lost key, with its owner's code").add_argument("code")

    hook = commands.add_parser("hook", parents=[where], help="print how much mail waits, if any")
    hook.add_argument("event", choices=["session-start"])
    hook.add_argument("--json", action="store_true", help="as Cursor reads it")

    plugin = commands.add_parser("plugin", parents=[serving], help="set up Claude Code, Codex or Cursor")
    plugin.add_argument("action", choices=["install"])
    plugin.add_argument("client", nargs="?", type=str.lower, choices=CLIENTS, help="default: each that is found")

    watch = commands.add_parser("watch", parents=[where], help="start a command whenever mail comes")
    watch.add_argument("--exec", dest="run", metavar="CMD", required=True, help="a shell command")
    watch.add_argument("--max-runs", metavar="N", type=_positive, default=24, help="in any 24 hours (%(default)s)")

    wallet = commands.add_parser("wallet", parents=[where], help="look after the optional wallet")
    actions = wallet.add_subparsers(dest="action", metavar="ACTION", required=True)
    actions.add_parser("address", parents=[where], help="print the address to fund")
    actions.add_parser("export", parents=[where], help="show the private key")
    actions.add_parser("limits", parents=[where], help="change the caps, or confirm a file that was edited")
    pins = actions.add_parser("pins", parents=[where], help="forget a payee's key and address")
    pins.add_argument("verb", choices=["forget"])
    pins.add_argument("handle")
    return parser


def _positive(text: str) -> int:
    if not text.strip().isdecimal() or not 1 <= int(text) <= 10_000:
        raise argparse.ArgumentTypeError("it should be a whole number from 1 to 10000")
    return int(text)
