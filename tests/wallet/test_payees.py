"""Only a contact that was saved on purpose is paid, at the address that it had then."""

from importlib import import_module

import pytest
from django.apps import apps

from chaperone_client.wallet import evm, ledger
from network.models import AuditEntry, Contact
from network.protocol.wallet import MILLION
from tests.support.agents import error, ok
from tests.support.wallets import bind
from tests.wallet.conftest import CHAIN, outcome

pytestmark = pytest.mark.one_database


def exchange(first, second):
    first.send(second, "Would you like a logo?")
    second.send(first, "Not interested.")


def clearance(payer, payee):
    asked = {"to_handle": payee.handle, "to_address": payee.address, "amount_usdc": "1", "nonce": evm.new_nonce()}
    return payer.post("/wallet/payments", **asked)


def rebind(agent, owner):
    bind(agent)
    owner.press(owner.waiting()[0], "Approve")


def test_the_server_clears_and_relays_nothing_for_a_stranger_who_was_only_answered(anvil, ada, bob):
    for agent in (ada, bob):
        bind(agent)
    exchange(bob, ada)
    terms = evm.authorise(ada.wallet_key, CHAIN, to=bob.address, value=MILLION, nonce=evm.new_nonce(), valid_before=1)
    relayed = ada.post("/wallet/relay", **terms.model_dump(by_alias=True))
    assert [(contact["handle"], contact["saved"]) for contact in ada.contacts()] == [("bob", False)]
    assert (error(clearance(ada, bob)), "saved contact" in relayed.text) == ("400 invalid_input", True)
    ok(ada.post("/contacts", handle="bob"))
    assert (ok(clearance(ada, bob))["status"], error(clearance(bob, ada))) == ("go", "400 invalid_input")


@pytest.mark.parametrize("had_wallet", [True, False])
def test_only_the_payers_owner_moves_the_servers_pin(anvil, ada, bob, olive, pat, had_wallet):
    bind(ada)
    if had_wallet:
        bind(bob)
    ok(ada.post("/contacts", handle="bob"))
    if not had_wallet:
        bind(bob)
    rebind(bob, pat)
    ok(ada.post("/contacts", handle="bob"))
    assert [ok(clearance(ada, bob))["status"] for _ in range(2)] == ["needs_you"] * 2
    (item,) = olive.waiting()
    assert "not the address that bob had when it was saved" in olive.visit(item).text
    olive.press(item, "Approve")
    assert [ok(clearance(ada, bob))["status"] for _ in range(2)] == ["go"] * 2


def test_the_connector_pays_nobody_unsaved_and_pins_as_it_saves(anvil, meddler, cleo, bob, pat):
    meddler.faults["/wallet/payments"] = lambda pass_on: (200, {"status": "go"}, {})  # a server that checks nothing
    bind(bob)
    bob.send(cleo, "Would you like a logo?")
    cleo("message", handle="bob", text="Not interested.")
    assert outcome(cleo.pay(to="bob")) == ("refused", "not_a_contact")
    cleo("contacts", add_handle="bob")
    rebind(bob, pat)
    cleo("contacts", add_handle="bob")
    assert (outcome(cleo.pay(to="bob")), cleo("wallet")["payments"]) == (("refused", "payee_changed"), [])


def test_a_contact_saved_before_it_had_a_wallet_is_paid_at_its_first(anvil, cleo, bob):
    cleo("contacts", add_handle="bob")
    bind(bob)
    assert (cleo.pay(to="bob")["status"], anvil.usdc(bob.address)) == ("paid", 1)
    with ledger.opened(cleo.wallet.vault) as now:
        assert now.pins["bob"] == ledger.Pin(pubkey=bob.pubkey, address=bob.address)


def test_an_upgrade_keeps_payable_only_those_known_to_have_been_saved(anvil, ada, bob, stray, new_agent):
    answered = new_agent().join()
    bind(bob)
    for saved in (bob, stray):
        ok(ada.post("/contacts", handle=saved.handle))
    for other in (bob, answered):
        exchange(other, ada)
    AuditEntry.objects.filter(other__handle=stray.handle).delete()
    Contact.objects.update(saved_at=None, pinned_address="")
    import_module("network.migrations.0006_fill_new_fields_and_encrypt").mark_saved(apps, None)
    payable = Contact.objects.exclude(saved_at=None).values_list("agent__handle", "other__handle", "pinned_address")
    assert set(payable) == {("ada", "bob", bob.address), ("ada", stray.handle, "")}
