"""A real chain on loopback. olive's `cleo` has 30 USDC, and pat's `dara` is its contact. Both are on the connector."""

import asyncio
import json
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import keyring
import pytest
from eth_abi import encode
from eth_utils import keccak
from keyring.backends import fail

from chaperone_client.wallet import evm, submitting
from chaperone_client.wallet.wallet import Wallet
from connector import wallet_tools
from connector.stdio import LocalSession
from network.models import Payment
from network.protocol.wallet import CHAINS, MILLION
from tests.connecting.conftest import meddler  # noqa: F401
from tests.support import cast
from tests.support.agents import http_client
from tests.support.connectors import TOOLS, Local
from tests.support.processes import unused_port
from tests.support.waiting import eventually

CHAIN = CHAINS["base-sepolia"]
NODE_MODULES = Path(sys.prefix, "node_modules")


def confirmed():
    return Payment.objects.filter(state="confirmed")


def outcome(result):
    return result["status"], result.get("reason")


class Anvil:
    def __init__(self, url):
        self.url, self.http = url, http_client(url)

    def __call__(self, method, *params):
        answer = self.http.post("/", json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).json()
        assert "error" not in answer, answer
        return answer["result"]

    def is_up(self):
        with suppress(httpx.TransportError):
            return self("eth_chainId")

    def mint(self, address, usdc):
        data = keccak(text="mint(address,uint256)")[:4] + encode(["address", "uint256"], [address, usdc * MILLION])
        tx = self("eth_sendTransaction", {"from": self("eth_accounts")[0], "to": CHAIN.usdc, "data": f"0x{data.hex()}"})
        eventually(lambda: self("eth_getTransactionReceipt", tx))
        return tx

    def empty(self, address):
        slot = keccak(encode(["address", "uint256"], [address, 0]))
        self("anvil_setStorageAt", CHAIN.usdc, f"0x{slot.hex()}", f"0x{0:064}")

    def mine_again(self, blocks=1):
        self("evm_setAutomine", True)
        self("anvil_mine", blocks)

    def give_gas(self, address):
        self("anvil_setBalance", address, hex(10**18))

    def usdc(self, address):
        return int(self("eth_call", {"to": CHAIN.usdc, "data": evm.balance_call(address)}, "latest"), 16) / MILLION


@pytest.fixture(scope="session")
def _anvil(tmp_path_factory):
    programs = list(NODE_MODULES.glob("@foundry-rs/anvil-*/bin/anvil"))
    if not (programs and shutil.which("node")):
        pytest.skip("needs anvil and solc, which `make test-all` installs where there is npm")
    folder, port = tmp_path_factory.mktemp("token"), unused_port()
    compiling = "solc.compile(fs.readFileSync(0, 'utf8'))"
    source = Path(__file__).with_name("Token.sol").read_text()
    wanted = {"optimizer": {"enabled": True}, "outputSelection": {"*": {"*": ["evm.deployedBytecode.object"]}}}
    job = {"language": "Solidity", "sources": {"Token.sol": {"content": source}}, "settings": wanted}
    script = f"const solc = require(process.argv[1]); console.log({compiling})"
    command = [programs[0], "--host", "127.0.0.1", "--port", str(port), "--chain-id", str(CHAIN.id), "--silent"]
    with subprocess.Popen([*command, "--cache-path", folder], cwd=folder) as process:
        try:
            built = subprocess.check_output(
                ["node", "-e", script, NODE_MODULES / "solc"], input=json.dumps(job), text=True
            )
            code = json.loads(built)["contracts"]["Token.sol"]["Token"]["evm"]["deployedBytecode"]["object"]
            eventually((anvil := Anvil(f"http://127.0.0.1:{port}")).is_up)
            anvil("anvil_setCode", CHAIN.usdc, f"0x{code}")
            yield anvil
        finally:
            process.terminate()


@pytest.fixture(autouse=True)
def _no_keychain(monkeypatch):
    """The machine's own is never touched."""
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    keyring.set_keyring(fail.Keyring())


@pytest.fixture
def anvil(_anvil, settings, site, monkeypatch):
    """The server has its wallet on, with a relay."""
    _anvil("evm_setAutomine", True)
    _anvil("evm_mine", max(int(time.time()), int(_anvil("eth_getBlockByNumber", "latest", False)["timestamp"], 16) + 1))
    _anvil.give_gas(evm.address_of(key := evm.new_key()))
    settings.WALLET = {"chain": CHAIN.name, "node_api": _anvil.url, "relayer_key": key.hex(), "daily_gwei": 10**8}
    monkeypatch.setattr(submitting, "WAIT_SECONDS", 1.5)
    monkeypatch.setattr(submitting, "POLL_SECONDS", 0.03)
    monkeypatch.setenv("CHAPERONE_CHAIN", CHAIN.name)
    monkeypatch.setenv("CHAPERONE_RPC_URL", _anvil.url)
    return _anvil


class Payer(Local):
    """Everything that it was told is kept in `heard`."""

    def __init__(self, url, node, handle, timeout=20):
        super().__init__(url, handle, timeout)
        self.handle, self.wallet, self.heard = handle, Wallet(self.client, CHAIN.name, node), []

    def __call__(self, tool, **arguments):
        known = TOOLS | {"pay": wallet_tools.pay, "wallet": wallet_tools.wallet}
        result = asyncio.run(known[tool].call(LocalSession(self.client, None, None, self.wallet), arguments))[0]
        self.heard.append(result)
        return result

    @property
    def address(self):
        return self.wallet.vault.address

    def join(self, owner):
        cast.owned_by(owner, SimpleNamespace(**self("start", handle=self.handle)))
        self("publish_card", headline="A designer")
        return self

    def pay(self, amount="1", to="dara", **more):
        return self("pay", to_handle=to, amount_usdc=amount, **more)


@pytest.fixture
def dara(anvil, home, site, pat):
    return Payer(site, anvil.url, "dara").join(pat)


@pytest.fixture
def cleo(anvil, home, meddler, olive, dara):  # noqa: F811
    payer = Payer(meddler.url, anvil.url, "cleo").join(olive)
    payer("contacts", add_handle="dara")
    anvil.mint(payer.address, 30)
    return payer
