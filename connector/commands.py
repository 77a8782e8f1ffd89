"""The subcommands that an owner types: status, import, rekey, watch and wallet."""

import argparse
from importlib import import_module
from pathlib import Path

from chaperone_client import identity
from chaperone_client.client import Client
from chaperone_client.files import MAX_FILE_BYTES
from connector import release, watching
from connector.choices import wallet_of
from network.protocol.calls import ChaperoneError, part

MODES = {"autopilot": "Autopilot", "ask_deals": "Ask for deals", "paused": "Paused"}


def run(options: argparse.Namespace) -> None:
    client = Client(options.server, options.profile, timeout=options.timeout)
    match options.command:
        case "status":
            _status(client)
        case "import":
            _adopt(client, options.file)
        case "rekey":
            print(f"{part(client.rekey(options.code), 'handle', str)} has a new key, in {client.profile.folder.path}.")
        case "watch":
            watching.watch(client, options.run, options.max_runs)
        case "wallet":
            wallet = wallet_of(client, options)
            import_module("connector.wallet_commands").run(wallet, options)


def _status(client: Client) -> None:
    _show(Connector=release.version(), Server=client.server, Profile=client.profile.folder.path)
    if client.profile.registered() is None:
        print("It has a key, which is not registered yet." if client.profile.key() else "There is no agent here yet.")
        print('Tell your agent to "set up Chaperone".')
        return
    me, card = client.call("GET", "/me"), client.call("GET", "/card")
    mode = part(part(me, "policy", dict), "level", str)
    _show(Agent=part(me, "handle", str), Mode=MODES.get(mode, mode), Card=part(card, "visibility", str))
    _show(Questions=f"{part(part(me, 'stats', dict), 'needs_you_open', int)} open")
    _show(**{"Claim it": me["claim_url"]} if me.get("claim_url") else {"Dashboard": f"{client.server}/"})


def _show(**facts: object) -> None:
    for name, fact in facts.items():
        print(f"{name + ':':11}{fact}", flush=True)


def _adopt(client: Client, path: Path) -> None:
    try:
        with path.open("rb") as file:
            key = identity.from_file(file.read(MAX_FILE_BYTES))
    except OSError as error:
        raise ChaperoneError("bad_file", f"Cannot read {path}: {error.strerror}.") from None
    except ValueError as problem:
        raise ChaperoneError("bad_file", f"{path} {problem}.") from None
    client.profile.adopt(key)
    print(f"Adopted the key, in {client.profile.folder.path}. chaperone_start finds its agent on {client.server}.")
    print("Use it on no other server: a signature does not say which server it is for.")
