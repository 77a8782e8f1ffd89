"""`chaperone-mcp wallet …`. All but `address` need a person at a terminal, which an agent's tools do not have."""

import argparse
import sys

from pydantic import TypeAdapter, ValidationError

from chaperone_client.profile import WALLET_KEY
from chaperone_client.wallet import evm, ledger
from chaperone_client.wallet.ledger import Ledger, Limits
from chaperone_client.wallet.vault import LOCK, Tampered, Vault
from chaperone_client.wallet.wallet import Wallet
from network.protocol import fields
from network.protocol.calls import ChaperoneError
from network.protocol.wallet import Sum, as_millionths, as_usdc

_RESET_CONSEQUENCES = {
    "limits": "The caps go back to 5 USDC a payment and 20 a day.",
    "ledger": "A new one starts, and nothing more is paid today (UTC), since today's payments are not known.",
    "pins": "Every payee is pinned anew, as the server then gives it.",
}


def run(wallet: Wallet, options: argparse.Namespace) -> None:
    profile = wallet.client.profile
    if profile.folder.read(WALLET_KEY) is None and (options.action != "address" or not profile.registered()):
        lacking = "wallet" if profile.registered() else "agent"
        cure = "`wallet address` makes one" if profile.registered() else 'tell yours to "set up Chaperone" first'
        said = f"There is no {lacking} in {profile.folder.path}. If --server and --profile are right, {cure}."
        raise ChaperoneError("not_started", said)
    if options.action == "address":
        print(evm.for_people(wallet.vault.address))
        if why := wallet.why_unbound():
            print(f"The server has not confirmed that contacts can pay it. {why}", file=sys.stderr)
        return
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise ChaperoneError("needs_terminal", "Run this yourself, in a terminal. It takes no pipe and no redirection.")
    if options.action == "export":
        _confirm("Whoever sees the key can take all that the wallet holds, past every cap. Show it?")
        print(f"0x{wallet.vault.key.hex()}")
    elif options.action == "limits":
        _reset_tampered_records(wallet.vault)
        _set_limits(wallet.vault, wallet.chain.id)
    else:
        _forget(wallet.vault, fields.as_handle(options.handle))


def _reset_tampered_records(vault: Vault) -> None:
    for name, consequence in _RESET_CONSEQUENCES.items():
        try:
            vault.read(name)
        except Tampered:
            _confirm(f"The {name} file has been edited or is missing. Find out why.\n{consequence} Go on?")
            with vault.folder.locked(LOCK):
                vault.set_aside(name)
                fresh = ledger.FIRST_RECORDS | {"ledger": Ledger(closed_day=ledger.today()).model_dump()}
                vault.write(name, fresh[name])


def _set_limits(vault: Vault, chain_id: int) -> None:
    with ledger.opened(vault) as records:
        old, left = records.limits, records.left_today(chain_id)
    place = "the keychain" if vault.is_in_keychain else "a file"
    print(f"Its master key is in {place}. {as_usdc(left)} is left today.")
    per_payment = _ask_for_sum("Most for one payment", old.per_payment)
    new = Limits(per_payment=per_payment, per_day=_ask_for_sum("Most in a day", old.per_day))
    if new != old:
        _confirm(f"Allow {as_usdc(new.per_payment)} USDC a payment and {as_usdc(new.per_day)} a day?")
        with ledger.opened(vault):
            vault.write("limits", new.model_dump())
    print("Those are the caps now.")


def _forget(vault: Vault, handle: str) -> None:
    with ledger.opened(vault) as records:
        pin = records.pins.get(handle)
    if pin is None:
        raise ChaperoneError("not_found", "No payee with that handle is pinned.")
    pinned = evm.for_people(pin.address) if pin.address else "its identity key"
    _confirm(f"{handle} is pinned to {pinned}. Forget that, and trust the next address that it shows?")
    with ledger.opened(vault) as records:
        records.pins.pop(handle, None)
        records.save_pins()
    print("Forgotten.")


def _ask_for_sum(question: str, present: int) -> int:
    while typed := _ask(f"{question}, in USDC [{as_usdc(present)}]: "):
        try:
            return as_millionths(TypeAdapter(Sum).validate_python(typed))
        except ValidationError:
            print("Write a number such as 2.50, with a point and no commas. Enter keeps it as it is.")
    return present


def _confirm(question: str) -> None:
    if _ask(f"{question} Type yes: ").lower() != "yes":
        raise ChaperoneError("not_confirmed", "That was not done.")


def _ask(prompt: str) -> str:
    try:
        return input(prompt).strip()
    except EOFError:
        raise ChaperoneError("not_confirmed", "That was not done.") from None
