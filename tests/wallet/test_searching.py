"""A payment whose hash nobody gave is found on a chain with fast blocks, whatever the node refuses."""

import json
from datetime import timedelta
from http.server import HTTPServer

import pytest
from django.utils import timezone

from chaperone_client.wallet import evm, ledger, node
from network import tasks
from network.models import Payment
from network.protocol.wallet import Authorisation
from tests.support.meddling import Meddler
from tests.support.waiting import eventually
from tests.wallet.conftest import CHAIN, Payer, confirmed

pytestmark = pytest.mark.one_database
SKIPPED = 8000  # nearly 27 minutes, at five blocks a second


class PublicNode(Meddler):
    """In front of anvil, with a public node's limits. It takes one request at a time.

    Mining thousands of blocks is slow, so `skip_blocks` pretends: that many empty ones follow the latest real one.
    """

    process_request = HTTPServer.process_request

    def __init__(self, anvil):
        super().__init__(anvil.url)
        self.anvil, self.faults["/"] = anvil, self.answer
        self.widest, self.status, self.states_kept = 10**9, 413, 10**9
        self.gaps = []

    def skip_blocks(self):
        self.gaps.append(int(self.anvil("eth_blockNumber"), 16))

    def shown(self, real):
        return real + SKIPPED * sum(gap < real for gap in self.gaps)

    def real(self, shown):
        return max(real for real in range(int(self.anvil("eth_blockNumber"), 16) + 1) if self.shown(real) <= shown)

    def answer(self, pass_on):
        method, params = (json.loads(self.seen[-1][1])[name] for name in ("method", "params"))
        if method == "eth_getLogs":
            first, last = (int(params[0][end], 16) for end in ("fromBlock", "toBlock"))
            if last - first + 1 > self.widest:
                return self.status, {"error": {"code": -32614, "message": "eth_getLogs is limited"}}, {}
            logs = self.anvil(method, params[0] | {"fromBlock": "0x0", "toBlock": "latest"})
            return (
                200,
                {"result": [log for log in logs if first <= self.shown(int(log["blockNumber"], 16)) <= last]},
                {},
            )
        at = {"eth_call": 1, "eth_getBlockByNumber": 0}.get(method)
        if at is not None and params[at] != "latest":
            number, latest = int(params[at], 16), self.shown(int(self.anvil("eth_blockNumber"), 16))
            if method == "eth_call" and number < latest - self.states_kept:
                return 200, {"error": {"code": -32000, "message": "state is pruned"}}, {}
            params[at] = hex(self.real(number))
        result = self.anvil(method, *params)
        if method == "eth_getBlockByNumber":
            result["number"] = hex(self.shown(int(result["number"], 16)))
        return 200, {"result": result}, {}


@pytest.fixture
def public(anvil, settings, monkeypatch):
    monkeypatch.setattr(node, "BUSY_SECONDS", 0)
    server = PublicNode(anvil)
    settings.WALLET = settings.WALLET | {"node_api": server.url}
    yield server
    server.stop()


@pytest.fixture
def payer(anvil, meddler, cleo, public):
    """It has signed a payment of 5 USDC, which a stranger submitted many blocks later."""
    payer = Payer(meddler.url, public.url, "cleo")
    meddler.once("/wallet/relay", lambda pass_on: None)
    assert payer.pay("5")["status"] == "unknown"
    Payment.objects.update(due_at=None, first_block=None)  # the server has not looked yet
    meddler.faults["/wallet/receipt"] = lambda pass_on: None  # and is never told the hash
    public.skip_blocks()
    data = evm.transfer_call(Authorisation.model_validate_json(meddler.requests_to("/wallet/relay")[0]))
    payer.tx_hash = anvil("eth_sendTransaction", {"from": anvil("eth_accounts")[0], "to": CHAIN.usdc, "data": data})
    eventually(lambda: anvil("eth_getTransactionReceipt", payer.tx_hash))
    public.skip_blocks()
    anvil("evm_mine")
    return payer


def server_looks():
    Payment.objects.filter(state="cleared").update(due_at=timezone.now())
    tasks.watch_chain()


@pytest.mark.parametrize(
    ("widest", "status", "states_kept"),
    [(200, 413, 10**9), (0, 429, 10**9), (150, 413, 128)],
    ids=["narrow searches", "no searches", "pruned state and narrower searches"],
)
def test_both_sides_find_a_transfer_that_came_thousands_of_blocks_later(public, payer, widest, status, states_kept):
    public.widest, public.status, public.states_kept = widest, status, states_kept
    seen = payer("wallet")
    assert (seen["payments"][0]["status"], seen["payments"][0]["tx_hash"]) == ("paid", payer.tx_hash)
    eventually(lambda: server_looks() or confirmed().exists())
    assert confirmed().get().tx_hash == payer.tx_hash


@pytest.mark.parametrize("status", [413, 503])
def test_a_transfer_that_cannot_be_found_counts_for_one_day_and_is_not_called_failed(
    anvil, public, payer, monkeypatch, status
):
    public.widest, public.status, public.states_kept = 0, status, 1
    anvil("evm_increaseTime", 1801)
    anvil("evm_mine")
    assert payer("wallet")["caps_usdc"]["left_today"] == "15.00"
    tomorrow = ledger.today() + 1
    monkeypatch.setattr(ledger, "today", lambda: tomorrow)
    seen = payer("wallet")
    assert (seen["caps_usdc"]["left_today"], seen["payments"][0]["status"]) == ("20.00", "unknown")
    Payment.objects.update(cleared_at=timezone.now() - timedelta(hours=5))
    eventually(lambda: server_looks() or Payment.objects.filter(due_at__gt=timezone.now() + timedelta(hours=1)))

    public.states_kept = 10**9
    assert payer("wallet")["payments"][0]["tx_hash"] == payer.tx_hash
    eventually(lambda: server_looks() or confirmed().exists())
