"""Bindings, the relay and receipts, as any client of the protocol meets them."""

import subprocess
import sys
import time
from datetime import timedelta
from functools import partial

import pytest
from django.utils import timezone

from chaperone_client.wallet import evm
from network import tasks
from network.models import Payment, Relay
from network.protocol.wallet import MILLION, Authorisation
from tests.support.agents import error, ok
from tests.support.waiting import eventually, together
from tests.support.wallets import bind, proofs
from tests.wallet.conftest import CHAIN, confirmed


@pytest.fixture
def signed(anvil, ada, bob):
    """Makes an authorisation of ada's for bob."""
    for agent in (ada, bob):
        bind(agent)
    ok(ada.post("/contacts", handle="bob"))
    anvil.mint(ada.address, 10)
    now = max(int(time.time()), int(anvil("eth_getBlockByNumber", "latest", False)["timestamp"], 16))

    def sign(key=ada.wallet_key, seconds=1800, **changed):
        terms = {"to": bob.address, "value": MILLION, "nonce": evm.new_nonce(), "valid_before": now + seconds}
        return evm.authorise(key, CHAIN, **terms | changed).model_dump(by_alias=True)

    return sign


def test_a_binding_needs_both_signatures_and_consent(anvil, ada, bob, new_agent):
    key, shy = evm.new_key(), new_agent()
    good, borrowed = proofs(ada, key), proofs(bob, key)
    for field, value in (*borrowed.items(), ("wallet_proof", "0x00"), ("wallet_sig", None), ("wallet_address", 7)):
        if value != good[field]:
            assert error(ada.try_register(tos=True, **good | {field: value})) == "400 bad_wallet_sig"
    shy.register(**proofs(shy, key))
    assert (ok(shy.get("/wallet"))["address"], ok(ada.get("/me"))["wallet_address"]) == (None, None)
    ada.register(tos=True, **good)
    anvil.mint(address := evm.address_of(key), 3)
    assert (bob.profile(ada)["wallet_address"], bob.profile(ada)["wallet_sig"]) == (address, good["wallet_sig"])
    state = ok(ada.get("/wallet"))
    assert [state[name] for name in ("enabled", "address", "balance_usdc", "chain_id")] == [
        True,
        address,
        "3.00",
        84532,
    ]


def test_a_claimed_agents_wallet_is_replaced_only_by_its_owner(anvil, ada, bob, olive, teammate):
    bind(ada)
    first = ada.address
    bind(ada)
    stale = olive.prepare(olive.waiting()[0], "Approve")
    bind(ada)
    (item,) = olive.waiting()
    assert "already settled" in olive.submit(stale).text
    assert teammate("approver").forge(olive.prepare(item, "Approve")).status == 403
    assert bob.profile(ada)["wallet_address"] == first
    olive.press(item, "Approve")
    assert bob.profile(ada)["wallet_address"] == ada.address


def test_the_relay_submits_each_authorisation_once_and_a_refusal_means_never(anvil, ada, bob, olive, signed):
    for refused, answer in (
        (signed() | {"value": "2000000"}, "400 invalid_input"),
        (signed(key=bob.wallet_key, to=ada.address), "400 invalid_input"),
        (signed(to=evm.address_of(evm.new_key())), "400 invalid_input"),
        (signed(seconds=5), "400 invalid_input"),
        (signed(value=11 * MILLION), "409 relay_refused"),
        (signed(value=1), "409 relay_refused"),
    ):
        assert error(ada.post("/wallet/relay", **refused)) == answer
    first, second = signed(), signed()
    answers = together(*(partial(ada.post, "/wallet/relay", **terms) for terms in (first, first, first, second)))
    assert len({ok(answer)["tx_hash"] for answer in answers}) == 2
    olive.set_mode(ada, "Ask for deals")
    assert (error(ada.post("/wallet/relay", **signed())), len(olive.waiting())) == ("403 owner_required", 1)
    olive.set_mode(ada, "Paused")
    assert error(ada.post("/wallet/relay", **signed())) == "403 paused"
    assert ok(ada.post("/wallet/relay", **first)) == ok(answers[0])
    eventually(lambda: anvil.usdc(bob.address) == 2)
    assert Relay.objects.count() == 2


def test_a_receipt_is_confirmed_only_by_the_chain_and_only_once(anvil, ada, bob, pat, signed, settings):
    settings.WALLET = settings.WALLET | {"relayer_key": ""}
    assert error(ada.post("/wallet/relay", **signed())) == "404 wallet_disabled"
    data = evm.transfer_call(Authorisation.model_validate(signed()))
    real = anvil("eth_sendTransaction", {"from": anvil("eth_accounts")[0], "to": CHAIN.usdc, "data": data})
    from_another = anvil.mint(bob.address, 5)

    def status(tx_hash, **more):
        return ok(ada.post("/wallet/receipt", tx_hash=tx_hash, to_handle="bob", **more))["status"]

    assert status(unknown := evm.new_nonce()) == "pending"
    eventually(lambda: (status(from_another), status(real)) == ("failed", "confirmed"))
    status(real, nonce=evm.new_nonce())
    eventually(lambda: Payment.objects.filter(tx_hash=real).count() == 1)
    assert (status(unknown), [outcome for _, outcome in bob.notices()]) == ("pending", ["paid"])
    assert [row.strong.get_text() for row in pat.visit("/agents/bob/wallet/").main.select("#payment-rows li")] == [
        "1.00 USDC from ada"
    ]


def test_only_an_agent_with_a_wallet_has_a_trace_of_it(anvil, ada, bob, olive, pat):
    bind(ada)
    exports = [owner.confirm_password().press("/account/data/", "JSON").response.text for owner in (olive, pat)]
    assert [ada.address in exports[0], "wallet" in exports[1]] == [True, False]
    assert ("Wallet" in olive.visit("/agents/ada/").text, "allet" in pat.visit("/agents/bob/").text) == (True, False)
    assert [pat.visit(f"/agents/{handle}/wallet/").status for handle in ("ada", "bob")] == [404, 404]


def test_neither_an_unreadable_receipt_nor_a_bare_one_upsets_an_approved_payment(anvil, ada, bob, olive, signed):
    anvil("anvil_setCode", noisy := evm.address_of(evm.new_key()), "0x621100006000a0")  # logs over 1 MiB of zeros
    submit = partial(anvil, "eth_sendTransaction")
    account, terms = anvil("eth_accounts")[0], signed()
    ok(ada.post("/wallet/receipt", tx_hash=submit({"from": account, "to": noisy}), to_handle="bob"))
    olive.set_mode(ada, "Ask for deals")
    ask = partial(ada.post, "/wallet/payments", to_handle="bob", to_address=bob.address, amount_usdc="1")
    ask(nonce=terms["nonce"])
    olive.press(item := olive.waiting()[0], "Approve")
    cleared = ok(ask(nonce=terms["nonce"]))["id"]
    Payment.objects.filter(public_id=cleared).update(due_at=None)
    real = submit({"from": account, "to": CHAIN.usdc, "data": evm.transfer_call(Authorisation.model_validate(terms))})
    receipt = partial(ada.post, "/wallet/receipt", tx_hash=real, to_handle="bob")
    eventually(lambda: ok(receipt())["status"] == "confirmed")
    eventually(lambda: ok(receipt(nonce=terms["nonce"])) == {"id": cleared, "status": "confirmed"})
    assert ("Confirmed on chain" in olive.visit(item).text, Payment.objects.filter(tx_hash=real).count()) == (True, 1)


@pytest.mark.one_database
def test_the_libraries_leave_deep_json_an_error_and_no_crash():
    program = "import json, chaperone_client.wallet.evm; json.loads('[' * 200_000)"
    assert (
        "RecursionError"
        in subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False).stderr
    )


def test_only_its_owner_withdraws_an_address_or_brings_it_back(anvil, ada, bob, olive, teammate):
    bind(ada)
    page = "/agents/ada/wallet/"
    assert teammate("approver").forge(olive.prepare(page, "Withdraw address")).status == 403
    assert not olive.press(page, "Withdraw address").main.select("svg.qr")
    ada.register(tos=True, **proofs(ada, ada.wallet_key))
    assert not bob.profile(ada).get("wallet_address")
    olive.press(olive.waiting()[0], "Approve")
    assert (bob.profile(ada)["wallet_address"], len(olive.visit(page).main.select("svg.qr"))) == (ada.address, 1)


def test_nobody_is_invited_to_fund_the_wallet_of_a_lost_machine(anvil, ada, olive, new_agent):
    bind(ada)
    code = olive.confirm_password().press("/agents/ada/keys/", "Make a code").main.find(id="recovery-code").get_text()
    heir = new_agent()
    ok(heir.post("/rekey", pubkey=heir.pubkey, code=code))
    page = olive.visit("/agents/ada/wallet/")
    assert (page.main.select("svg.qr"), "Send nothing to this address" in page.text) == ([], True)


def test_a_payment_is_kept_until_both_sides_have_gone(anvil, ada, bob, olive, pat, signed):
    ok(ada.post("/wallet/relay", **signed()))
    eventually(lambda: tasks.watch_chain() or (confirmed().exists() and not Relay.objects.get().raw))
    for owner, agent, left in ((olive, ada, 1), (pat, bob, 0)):
        owner.confirm_password().press(f"/agents/{agent.handle}/keys/", "Delete agent", confirm=agent.handle)
        assert Payment.objects.count() == left
    Relay.objects.update(at=timezone.now() - timedelta(days=8))
    tasks.prune()
    assert not Relay.objects.exists()
