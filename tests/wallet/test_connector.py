"""The key, the commands, and what is left of the wallet when it is off."""

import base64
import json
import os
import pty
import subprocess
import sys

import keyring
import pytest
from keyring.backend import KeyringBackend

from chaperone_client.wallet import evm, ledger
from tests.support.agents import ok
from tests.support.connectors import COMMAND, GROUPS, Local, Stdio, chaperone_mcp
from tests.wallet.conftest import Payer

pytestmark = pytest.mark.one_database
LIBRARIES = ("eth_account", "eth_abi", "keyring")


def in_a_terminal(payer, *arguments, typed):
    ours, theirs = pty.openpty()
    command = [COMMAND, "--wallet", "--server", payer.client.server, "--profile", payer.handle, "wallet", *arguments]
    os.write(ours, typed.encode())
    subprocess.run(command, stdin=theirs, stdout=theirs, stderr=theirs, timeout=90, check=False)
    shown = os.read(ours, 65536).decode()
    for end in (ours, theirs):
        os.close(end)
    return shown


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name.startswith("wallet")}


def test_only_a_person_at_a_terminal_exports_the_key_changes_a_cap_or_forgets_a_pin(anvil, cleo, dara):
    assert cleo.pay("1")["status"] == "paid"
    where = ["--wallet", "--server", cleo.client.server, "--profile", "cleo", "wallet"]
    assert chaperone_mcp(*where, "address").stdout.strip() == evm.for_people(cleo.address)
    for action in (["export"], ["limits"], ["pins", "forget", "dara"]):
        piped = subprocess.run([COMMAND, *where, *action], input="yes\n", capture_output=True, text=True, check=False)
        assert (piped.returncode, piped.stdout, "in a terminal" in piped.stderr) == (1, "", True)
    assert cleo.wallet.vault.key.hex() in in_a_terminal(cleo, "export", typed="yes\n")
    assert "Forgotten" in in_a_terminal(cleo, "pins", "forget", "@Dara", typed="YES\n")
    for name in ("limits", "ledger"):
        cleo.folder.joinpath(f"wallet-{name}.json").unlink()
    assert "with a point" in in_a_terminal(cleo, "limits", typed="yes\nyes\n7,5\n $7.50 \n\nyes\n")
    assert cleo("wallet")["caps_usdc"] == {"per_payment": "7.50", "per_day": "20.00", "left_today": "0.00"}
    with ledger.opened(cleo.wallet.vault) as now:
        assert now.pins == {}


def test_the_key_is_in_no_result_file_request_or_log_and_is_blocked_in_a_message(anvil, meddler, cleo, caplog):
    key, off = cleo.wallet.vault.key, Local(meddler.url, "cleo")
    digits = key.hex()
    for amount in ("1", "99"):
        cleo.pay(amount)
    cleo("wallet")
    cleo.pay(thread_id=digits)
    part_of_identity = bytes(cleo.client.profile.key()).hex()[:24]
    assert cleo.pay("3", thread_id=f"thr_{part_of_identity}")["reason"] == "secret_detected"
    assert Payer(meddler.url, f"{meddler.url}/{digits}", "cleo").pay("2")["reason"] == "node_unavailable"
    before = files_of(cleo.folder)
    master = before["wallet-master.key"].decode()
    spaced = " ".join(digits[at : at + 4] for at in range(0, 64, 4))
    for text in (f"The tx is 0x{digits}", digits.upper(), spaced, base64.b64encode(key).decode(), master):
        for connector in (cleo, off):
            assert connector("message", handle="dara", text=text)["rules"] == ["known_secret"]
    assert off("memory_store", content=digits, type="pattern")["error"] == "secret_detected"
    assert off("message", handle="dara", text=f"The tx is {evm.new_nonce()}")["status"] == "delivered"
    assert files_of(cleo.folder) == before
    kept = [path.read_text() for path in cleo.folder.iterdir()]
    sent = [body for _, body in meddler.seen]
    assert digits not in json.dumps([cleo.heard, kept, sent, caplog.text, repr(cleo.wallet.vault)]).lower()
    assert {path.stat().st_mode & 0o077 for path in cleo.folder.iterdir()} == {0}


def test_the_master_key_goes_to_a_keychain_if_there_is_one_and_a_locked_one_replaces_nothing(anvil, home, site):
    class Keychain(KeyringBackend):
        priority, held = 0, {}

        def set_password(self, service, name, password):
            self.held[service, name] = password

        def get_password(self, service, name):
            return self.held.get((service, name))

    keyring.set_keyring(Keychain())
    address = (payer := Payer(site, anvil.url, "cleo"))("wallet")["address"]
    before, held = files_of(payer.folder), dict(Keychain.held)
    assert (len(held), "wallet-master.key" in before) == (1, False)
    Keychain.held.clear()
    assert (Payer(site, anvil.url, "cleo")("wallet")["error"], files_of(payer.folder)) == ("keychain_locked", before)
    Keychain.held.update(held)
    assert Payer(site, anvil.url, "cleo")("wallet")["address"] == address


def test_a_payment_by_the_real_connector(anvil, cleo, dara):
    with Stdio("--server", cleo.client.server, "--profile", "cleo", "--wallet") as local:
        assert local("pay", to_handle="dara", amount_usdc="0.25")["status"] == "paid"
    assert anvil.usdc(dara.address) == 0.25


def test_while_it_is_off_nothing_is_imported_made_offered_or_sent(home, meddler, ada, monkeypatch, capfd):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    with Stdio("--server", meddler.url, "--tools", GROUPS, "--forum-writes") as local:
        said = [
            local.request("tools/list"),
            local("start"),
            local("publish_card", headline="A designer"),
            local("status"),
        ]
    starting = "from chaperone.server import web; web.load(); import network.tasks"
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "chaperone.settings"}
    subprocess.run([sys.executable, "-c", f"import django; django.setup(); {starting}"], env=environment, check=True)
    imported = {line.rpartition("|")[2].strip() for line in capfd.readouterr().err.splitlines()}
    assert ({"connector.stdio", "network.chain"} <= imported, imported & {*LIBRARIES}) == (True, set())
    assert "wallet" not in json.dumps([said, meddler.seen, list(map(str, home.rglob("*")))], default=str).replace(
        home.parts[-2], ""
    )
    assert (ok(ada.get("/wallet"))["enabled"], ada.register(tos=True, wallet_address=7)["existing"]) == (False, True)


def test_turning_it_on_without_the_extra_says_how_to_install_it(home, tmp_path):
    lacking = "import sys; sys.modules['eth_account'] = None; "
    environment = os.environ | {"CHAPERONE_WALLET": "On", "CHAPERONE_DATA_DIR": str(tmp_path)}
    for program in ("from connector.cli import main; main([])", "import chaperone.settings"):
        run = subprocess.run(
            [sys.executable, "-c", lacking + program], env=environment, capture_output=True, text=True, check=False
        )
        assert (run.returncode, "pip install '.[wallet]'" in run.stderr) == (1, True)
    assert list(home.iterdir()) == []
