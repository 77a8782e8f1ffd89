"""Real transfers, and all the ways in which none is made."""

import json
import time
from functools import partial

import pytest

from chaperone_client.wallet import evm, ledger
from network import tasks
from network.models import Payment, Relay
from network.protocol import signing
from network.protocol.wallet import MILLION, binding_text
from tests.support.waiting import eventually, together
from tests.wallet.conftest import Payer, confirmed, outcome


def set_limits(payer, **caps):
    payer.wallet.vault.write(
        "limits", ledger.Limits(**{name: cap * MILLION for name, cap in caps.items()}).model_dump()
    )


@pytest.mark.parametrize("gas", ["relay", "own", "relay's budget is spent"])
def test_a_payment_arrives_and_both_owners_see_it_confirmed(anvil, cleo, dara, olive, pat, settings, gas):
    deal = cleo("propose_deal", handle="dara", what="A logo", amount="1.5", currency="USDC")
    if gas != "relay":
        settings.WALLET = settings.WALLET | ({"relayer_key": ""} if gas == "own" else {"daily_gwei": 1})
        assert outcome(cleo.pay("1.50", to=" @Dara", thread_id=deal["thread_id"])) == (
            ("insufficient_funds", "no_gas") if gas == "own" else ("unknown", "relay_refused")
        )
        anvil.give_gas(cleo.address)
    paid = cleo.pay(1.5, thread_id=deal["thread_id"])
    sender = anvil("eth_getTransactionByHash", paid["tx_hash"])["from"]
    assert (paid["status"], anvil.usdc(dara.address), sender == cleo.address) == ("paid", 1.5, gas != "relay")
    eventually(confirmed().exists)
    assert dara("inbox")["untrusted_peer_content"]["messages"][-1]["notice"]["outcome"] == "paid"
    seen = cleo("wallet")
    assert (seen["balance_usdc"], seen["caps_usdc"]["left_today"], seen["problems"]) == ("28.50", "18.50", [])
    for owner, handle, words in ((olive, "cleo", "1.50 USDC to dara"), (pat, "dara", "1.50 USDC from cleo")):
        page = owner.visit(f"/agents/{handle}/wallet/")
        assert (words in page.text, paid["tx_hash"] in page.text, bool(page.main.select("svg.qr"))) == (True,) * 3
        assert f"/agents/{handle}/deals/{deal['deal_id']}/" in page.links()
    eventually(lambda: "28.50 USDC" in olive.visit("/agents/cleo/wallet/").text)


def test_nothing_is_paid_above_a_cap_and_no_approval_lifts_one(anvil, cleo, dara, olive):
    set_limits(cleo, per_payment=5, per_day=8)
    assert [outcome(cleo.pay("5.000001")) for _ in range(2)] == [("needs_you", "over_cap")] * 2
    (item,) = olive.waiting()
    assert "Approve" not in olive.visit(item).buttons()
    assert "No approval here can lift" in olive.press(item, "Decline", do="pay").text
    assert [outcome(cleo.pay(amount)) for amount in ("$5", " 3.01 usdc", 3)] == [
        ("paid", None),
        ("needs_you", "over_cap"),
        ("paid", None),
    ]
    set_limits(cleo, per_payment=50, per_day=50)
    assert (outcome(cleo.pay("23")), anvil.usdc(dara.address)) == (("insufficient_funds", "no_usdc"), 8)
    assert {cleo.pay(amount)["error"] for amount in ("0", "-1", "0.0000001", "1,50", "NaN", "1e30", "1_0")} == {
        "invalid_input"
    }


@pytest.mark.parametrize("has_keys", [True, False])
def test_of_ten_sessions_racing_for_the_days_last_dollar_one_gets_it(anvil, meddler, cleo, dara, has_keys):
    set_limits(cleo, per_day=3)
    assert cleo.pay("2")["status"] == "paid"
    sessions = [Payer(meddler.url, anvil.url, "cleo") for _ in range(10)]
    results = together(
        *(partial(one.pay, idempotency_key=f"k{n}" if has_keys else None) for n, one in enumerate(sessions))
    )
    assert sorted(result["status"] for result in results) == sorted(
        ["paid"] + ["needs_you" if has_keys else "refused"] * 9
    )
    assert anvil.usdc(dara.address) == 3


def test_nothing_is_paid_to_a_stranger_or_across_a_block(anvil, site, cleo, dara, pat, bob):
    stranger = Payer(site, anvil.url, "eve").join(pat)
    cleo("contacts", add_handle="bob")
    dara("block", handle="cleo")
    assert [outcome(cleo.pay(to=handle)) for handle in ("eve", "bob", "dara")] == [
        ("refused", reason) for reason in ("not_a_contact", "no_wallet", "blocked")
    ]
    assert (anvil.usdc(cleo.address), anvil.usdc(stranger.address)) == (30, 0)


@pytest.mark.parametrize("change", ["address", "key", "unsigned address"])
def test_nothing_is_paid_after_a_changed_key_or_address(anvil, meddler, cleo, dara, pat, change):
    assert cleo.pay("1")["status"] == "paid"
    if change == "key":
        code = (
            pat.confirm_password().press("/agents/dara/keys/", "Make a code").main.find(id="recovery-code").get_text()
        )
        dara.client.rekey(code)
        assert dara("wallet")["problems"] == []
    else:
        address, key = evm.address_of(evm.new_key()), dara.client.profile.key()

        def swap(pass_on):
            status, reply, headers = pass_on()
            profile = reply["untrusted_peer_content"]
            profile["wallet_address"] = address
            if change == "address":
                profile["wallet_sig"] = signing.encode(
                    key.sign(binding_text(profile["pubkey"], address).encode()).signature
                )
            return status, reply, headers

        meddler.faults["/agents/dara"] = swap
    assert outcome(cleo.pay("2")) == ("refused", "bad_binding" if change == "unsigned address" else "payee_changed")
    assert anvil.usdc(cleo.address) == 29


@pytest.mark.one_database
def test_nothing_is_paid_with_an_edited_or_missing_record(anvil, cleo):
    assert cleo.pay("1")["status"] == "paid"
    for name in ("limits", "ledger", "pins"):
        whole = (path := cleo.folder / f"wallet-{name}.json").read_bytes()
        stored = json.loads(whole)
        edited = stored | {"data": {"per_payment": 10**9, "per_day": 10**9} if name == "limits" else {}}
        other = cleo.folder.joinpath("wallet-pins.json" if name == "ledger" else "wallet-ledger.json").read_bytes()
        for damage in (partial(path.write_text, json.dumps(edited)), partial(path.write_bytes, other), path.unlink):
            damage()
            assert outcome(cleo.pay("2")) == ("refused", "tampered")
            assert name in cleo("wallet")["problems"][0]
        path.write_bytes(whole.replace(b"\n", b"\r\n"))
    assert (anvil.usdc(cleo.address), cleo.pay("2")["status"]) == (29, "paid")


@pytest.mark.parametrize("has_gas", [True, False])
def test_nothing_is_paid_while_paused_or_with_no_answer_about_the_mode(anvil, meddler, cleo, olive, has_gas):
    if has_gas:
        anvil.give_gas(cleo.address)

    def pause_first(pass_on):
        olive.set_mode(cleo, "Paused")
        return pass_on()

    meddler.once("/wallet/payments", lambda pass_on: None)
    assert outcome(cleo.pay()) == ("failed", "unreachable")
    meddler.once("/wallet/payments", pause_first)
    assert [cleo.pay()["status"] for _ in range(2)] == ["paused"] * 2
    assert cleo("wallet")["payments"] == []
    olive.set_mode(cleo, "Autopilot")
    meddler.once("/wallet/relay", pause_first)  # it is signed by then, and neither the relay nor the wallet submits it
    assert (outcome(cleo.pay()), anvil.usdc(cleo.address)) == (("unknown", "paused"), 30)


def test_in_ask_for_deals_the_owners_approval_unlocks_that_one_payment(anvil, cleo, dara, olive):
    olive.set_mode(cleo, "Ask for deals")
    assert [outcome(cleo.pay("2")) for _ in range(2)] == [("needs_you", "ask_deals")] * 2
    (item,) = olive.waiting()
    assert cleo("needs_you", action="resolve", id=item.split("/")[2], decision="approve")["error"] == "not_found"
    olive.press(item, "Approve")
    assert cleo.pay("2.01")["status"] == "needs_you"
    results = together(*(partial(cleo.pay, "2", idempotency_key=key) for key in "abc"))
    assert (sorted(result["status"] for result in results), anvil.usdc(dara.address)) == (
        ["needs_you", "needs_you", "paid"],
        2,
    )


@pytest.mark.parametrize("relay_did", ["submit", "submit late", "nothing"])
def test_nothing_is_paid_a_second_time_after_the_relay_timed_out(anvil, meddler, cleo, dara, relay_did):
    kept, impatient = [], Payer(meddler.url, anvil.url, "cleo", timeout=2)
    meddler.once("/wallet/relay", meddler.fall_silent if relay_did == "submit" else kept.append)
    first = impatient.pay("2")
    assert (first["status"], cleo("wallet")["caps_usdc"]["left_today"]) == (
        "paid" if relay_did == "submit" else "unknown",
        "18.00",
    )
    if relay_did == "submit late":
        assert kept[0]()[0] == 200
    anvil.give_gas(cleo.address)
    results = [outcome(cleo.pay("2")) for _ in range(2)]
    assert results == [
        ("refused", "already_paid") if relay_did == "submit" else ("paid", None),
        ("refused", "already_paid"),
    ]
    assert (anvil.usdc(dara.address), len({json.loads(body)["nonce"] for body in meddler.requests_to("/relay")})) == (
        2,
        1,
    )
    assert [cleo.pay("2", idempotency_key="again")["status"] for _ in range(2)] == ["paid"] * 2
    assert anvil.usdc(dara.address) == 4


def test_an_authorisation_counts_until_the_chain_shows_it_unused_and_expired(anvil, meddler, cleo, monkeypatch):
    meddler.once("/wallet/relay", lambda pass_on: None)
    assert cleo.pay("5")["status"] == "unknown"
    monkeypatch.setattr(ledger, "today", lambda: int(time.time()) // ledger.DAY + 1)
    assert cleo("wallet")["caps_usdc"]["left_today"] == "15.00"
    anvil("evm_increaseTime", 1801)
    anvil("evm_mine")
    seen = cleo("wallet")
    assert (seen["caps_usdc"]["left_today"], seen["payments"][0]["status"]) == ("20.00", "failed")


@pytest.mark.parametrize("lie", ["an earlier payment", "no transaction"])
def test_a_relay_that_lies_about_the_hash_is_caught_on_chain(anvil, meddler, cleo, dara, lie):
    earlier = cleo.pay("2", idempotency_key="first")["tx_hash"]
    named = earlier if lie == "an earlier payment" else evm.new_nonce()
    meddler.faults["/wallet/relay"] = lambda pass_on: (200, {"tx_hash": named}, {})
    caught = cleo.pay("2", idempotency_key="second")
    assert (caught["status"], caught["tx_hash"], "warning" in caught, anvil.usdc(dara.address)) == (
        "unknown",
        None,
        True,
        2,
    )
    anvil.give_gas(cleo.address)
    paid = cleo.pay("2", idempotency_key="second")
    assert (paid["status"], paid["tx_hash"] != named, anvil.usdc(dara.address)) == ("paid", True, 4)


def test_a_slow_block_is_submitted_and_the_worker_sends_a_dropped_transaction_again(anvil, cleo, dara):
    anvil("evm_setAutomine", False)
    slow = cleo.pay("2")
    assert (slow["status"], confirmed().count()) == ("submitted", 0)
    anvil("anvil_dropTransaction", slow["tx_hash"])
    anvil("evm_setAutomine", True)

    def watched():
        Payment.objects.exclude(due_at=None).update(due_at=Payment.objects.get().created_at)
        tasks.watch_chain()
        return confirmed().exists() and not Relay.objects.get().raw

    eventually(watched)
    assert (cleo.pay("2")["tx_hash"], anvil.usdc(dara.address)) == (slow["tx_hash"], 2)


def test_a_changed_retry_pays_nothing_and_is_never_told_paid(anvil, meddler, cleo, dara, site):
    thread = cleo("message", handle="dara", text="Hello.")["thread_id"]
    meddler.once("/wallet/relay", (kept := []).append)
    assert cleo.pay()["status"] == "unknown"
    assert {outcome(cleo.pay(thread_id=thread)), outcome(cleo.pay(idempotency_key="k"))} == {
        ("refused", "earlier_unsettled")
    }
    kept[0]()
    eventually(lambda: anvil.usdc(dara.address))
    assert Payer(meddler.url, site, "cleo").pay()["status"] == "unknown"  # that is no node
    assert [outcome(cleo.pay(thread_id=thread)) for _ in range(2)] == [("refused", "already_paid")] * 2
    assert [outcome(cleo.pay(idempotency_key="k")) for _ in range(2)] == [("refused", "already_paid")] * 2
    assert cleo.pay(idempotency_key="new")["status"] == "paid"
    assert (cleo.pay(idempotency_key="new", thread_id=thread)["reason"], anvil.usdc(dara.address)) == (
        "idempotency_conflict",
        2,
    )


def test_a_signed_payment_is_not_offered_again_past_a_lower_cap_or_a_stricter_mode(anvil, meddler, cleo, olive):
    meddler.once("/wallet/relay", lambda pass_on: None)
    cleo.pay("4")
    anvil.give_gas(cleo.address)
    set_limits(cleo, per_payment=3)
    assert outcome(cleo.pay("4")) == ("unknown", "over_cap")
    set_limits(cleo, per_payment=5)
    olive.set_mode(cleo, "Ask for deals")
    assert (outcome(cleo.pay("4")), anvil.usdc(cleo.address)) == (("unknown", "owner_required"), 30)
