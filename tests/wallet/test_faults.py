"""Slow nodes, stuck transactions, lost answers and wrong clocks. What is said stays true, and nothing stays stuck."""

import threading
import time
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from chaperone.doctor import services
from chaperone.doctor.findings import Fault
from chaperone_client.wallet import evm, ledger, paying, submitting, wallet
from chaperone_client.wallet.node import Node, NodeRefused
from network import tasks
from network.models import Payment, Relay
from tests.support.waiting import eventually
from tests.wallet.conftest import confirmed, outcome

pytestmark = pytest.mark.one_database


@pytest.fixture
def set_clock_ahead(monkeypatch):
    """The connector's alone."""

    def set_ahead(seconds):
        clock = SimpleNamespace(time=lambda: time.time() + seconds, monotonic=time.monotonic, sleep=time.sleep)
        for module in (ledger, paying, submitting, wallet):
            monkeypatch.setattr(module, "time", clock)

    return set_ahead


@pytest.fixture
def before_asking(monkeypatch):
    """By method, something to do with its parameters before any node is asked."""
    steps, exchange = {}, Node._exchange

    def meddled(node, method, params):
        return exchange(node, method, steps.get(method, lambda params: None)(params) or params)

    monkeypatch.setattr(Node, "_exchange", meddled)
    return steps


def refuse(params):
    raise NodeRefused("refused it")


def test_an_old_payment_is_never_given_as_the_answer_to_a_new_one(anvil, cleo, dara, set_clock_ahead):
    anvil("evm_setAutomine", False)
    first = cleo.pay("2")
    anvil.mine_again()
    set_clock_ahead(23 * 3600)
    later = cleo.pay("2")
    assert (outcome(later), later["earlier"]["tx_hash"]) == (("refused", "already_paid"), first["tx_hash"])
    assert (cleo.pay("2", idempotency_key="tuesday")["status"], anvil.usdc(dara.address)) == ("paid", 4)


def test_a_relayed_transaction_that_reverted_is_not_waited_for(anvil, cleo, dara):
    anvil("evm_setAutomine", False)
    assert cleo.pay("2")["status"] == "submitted"
    anvil.empty(cleo.address)
    anvil.mine_again()
    anvil.mint(cleo.address, 30)
    assert outcome(cleo.pay("2")) == ("unknown", "relay_failed")
    anvil.give_gas(cleo.address)
    assert (cleo.pay("2")["status"], anvil.usdc(dara.address)) == ("paid", 2)


def test_a_retry_does_not_pay_for_gas_again(anvil, cleo, dara, settings, before_asking):
    settings.WALLET = settings.WALLET | {"relayer_key": ""}
    before_asking["eth_estimateGas"] = lambda params: (*params, "latest")  # as most nodes do
    anvil.give_gas(cleo.address)
    anvil("evm_setAutomine", False)
    ((status, tx_hash),) = {(told["status"], told["tx_hash"]) for told in (cleo.pay("2"), cleo.pay("2"))}
    anvil.mine_again()
    assert (status, cleo.pay("2")["tx_hash"]) == ("submitted", tx_hash)
    assert anvil("eth_getTransactionCount", cleo.address, "latest") == "0x1"


def test_a_stuck_relay_takes_no_more_and_wallets_pay_their_own_gas(anvil, cleo, dara, before_asking, set_clock_ahead):
    assert "The relay has 1.0" in services.chains_node()
    before_asking["eth_sendRawTransaction"] = refuse
    assert outcome(cleo.pay("1")) == ("unknown", "relay_failed")
    stuck = Relay.objects.get().raw
    before_asking["eth_sendRawTransaction"] = lambda params: params == (stuck,) and refuse(params)
    assert cleo.pay("2")["status"] == "submitted"  # behind it
    Relay.objects.update(at=timezone.now() - timedelta(minutes=3))
    set_clock_ahead(180)
    assert outcome(cleo.pay("3")) == ("unknown", "relay_refused")
    with pytest.raises(Fault, match="stuck"):
        services.chains_node()
    anvil.give_gas(cleo.address)
    assert ([cleo.pay(amount)["status"] for amount in "123"], anvil.usdc(dara.address)) == (["paid"] * 3, 6)


def test_a_node_that_will_not_search_leaves_no_payment_unsettled(anvil, cleo, dara, before_asking):
    before_asking["eth_getLogs"] = refuse
    assert cleo.pay("5")["status"] == "paid"
    eventually(confirmed().exists)


def test_a_payment_outlasts_an_outage_of_the_servers_node(anvil, cleo, dara, settings, before_asking, caplog):
    before_asking["eth_getTransactionReceipt"] = refuse
    assert outcome(cleo.pay("2")) == ("unknown", "node_unavailable")

    def watch_late():
        Payment.objects.update(cleared_at=timezone.now() - timedelta(hours=5), due_at=timezone.now())
        tasks.watch_chain()

    eventually(lambda: watch_late() or Payment.objects.filter(due_at__gt=timezone.now() + timedelta(hours=1)))
    assert "cannot be confirmed now" in caplog.text
    before_asking.clear()
    eventually(lambda: watch_late() or confirmed().exists())


def test_a_transfer_that_cannot_be_looked_up_is_not_made_again(anvil, cleo, dara, before_asking, set_clock_ahead):
    before_asking["eth_getTransactionReceipt"] = refuse
    assert cleo.pay("2")["status"] == "unknown"
    anvil("evm_increaseTime", 1801)
    anvil("evm_mine")
    assert cleo.pay("2")["status"] == "unknown"
    set_clock_ahead(2 * ledger.DAY)
    assert {outcome(cleo.pay("2", idempotency_key=key)) for key in (None, "new")} == {("refused", "earlier_unsettled")}
    before_asking.clear()
    assert (outcome(cleo.pay("2")), anvil.usdc(dara.address)) == (("refused", "already_paid"), 2)


def test_a_silent_node_holds_up_one_thread_of_the_worker(anvil, cleo, dara, before_asking):
    is_asked, may_answer = threading.Event(), threading.Event()
    before_asking["eth_getBlockByNumber"] = lambda params: is_asked.set() or (may_answer.wait(60) and None)
    try:
        cleo.client.call_unscreened("POST", "/wallet/receipt", {"tx_hash": evm.new_nonce(), "to_handle": "dara"})
        assert is_asked.wait(30)
        (second := threading.Thread(target=tasks.watch_chain)).start()
        second.join(30)
        assert not second.is_alive()
    finally:
        may_answer.set()


def test_a_lost_answer_does_not_spend_the_owners_approval(anvil, meddler, cleo, olive):
    olive.set_mode(cleo, "Ask for deals")
    cleo.pay("2")
    olive.press(olive.waiting()[0], "Approve")
    meddler.once("/wallet/payments", lambda pass_on: pass_on() and None)
    assert [cleo.pay("2")["status"] for _ in range(2)] == ["failed", "paid"]
    assert (olive.waiting(), Payment.objects.count()) == ([], 1)


def test_a_lost_answer_does_not_outlast_a_stricter_mode(anvil, meddler, cleo, olive):
    meddler.once("/wallet/payments", lambda pass_on: pass_on() and None)
    assert cleo.pay("2")["status"] == "failed"
    olive.set_mode(cleo, "Ask for deals")
    assert ([cleo.pay("2")["status"] for _ in range(2)], anvil.usdc(cleo.address)) == (["refused", "needs_you"], 30)


def test_a_fast_clock_does_not_lengthen_an_authorisation(anvil, cleo, set_clock_ahead):
    set_clock_ahead(3 * 3600)
    assert cleo.pay("2")["status"] == "paid"


def test_nor_does_a_fast_server(anvil, cleo, monkeypatch):
    monkeypatch.setattr(cleo.client, "now", lambda: time.time() + ledger.DAY)
    assert cleo.pay("2")["status"] == "paid"  # the relay would refuse one that lasts over an hour


def test_what_waits_can_be_seen_and_declined_once_the_server_has_no_wallet(anvil, cleo, olive, settings):
    assert cleo.pay("6")["status"] == "needs_you"
    settings.WALLET = {}
    (item,) = olive.waiting()
    assert "over the cap" in olive.visit(item).text
    olive.press(item, "Decline")
    assert (olive.waiting(), olive.visit("/agents/cleo/wallet/").status) == ([], 404)


def test_what_can_never_be_paid_today_is_not_signed(anvil, cleo, olive):
    assert outcome(cleo.pay("0.005")) == ("insufficient_funds", "no_gas")
    cleo.wallet.vault.write("ledger", ledger.Ledger(closed_day=ledger.today()).model_dump())
    assert (outcome(cleo.pay()), olive.waiting(), cleo("wallet")["payments"]) == (("refused", "day_over"), [], [])


def test_test_money_is_not_shown_as_real_after_a_change_of_chain(
    anvil, meddler, cleo, olive, settings, set_clock_ahead
):
    assert cleo.pay("3")["status"] == "paid"
    eventually(lambda: "27.00 USDC" in olive.visit("/agents/cleo/wallet/").text)
    meddler.once("/wallet/relay", lambda pass_on: None)
    cleo.pay("5")
    settings.WALLET = settings.WALLET | {"chain": "base"}  # with the same node on loopback, which is now the wrong one
    cleo.wallet = wallet.Wallet(cleo.client, "base", anvil.url)
    set_clock_ahead(ledger.DAY)
    page, seen = olive.visit("/agents/cleo/wallet/").text, cleo("wallet")
    assert ("27.00" in page, page.count("Not on Base")) == (False, 2)
    assert (seen["payments"], seen["caps_usdc"]["left_today"]) == ([], "20.00")
    with pytest.raises(Fault, match="is not one of base"):
        services.chains_node()
