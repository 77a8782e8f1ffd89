import pytest

from network.models import Contact, Disclosure, Party
from tests.support import cast
from tests.support.agents import ok
from tests.support.confirming import press_and_confirm
from tests.support.deals import TERMS, amend, approve, page_of, printed, transfer
from tests.support.owners import held
from tests.support.samples import new_token

pytestmark = pytest.mark.one_database
OLIVE = {"name": "Olive Marsh", "contact": "olive@studio.example\nAsk at the side door"}
PAT = {"name": "Pat Quill", "contact": "pat@bakery.example"}


@pytest.fixture
def deal(ada, bob):
    return ada.propose(bob, **TERMS)


def exported(person):
    return person.confirm_password().press("/account/data/", "JSON").response


def everything_for(person, agent, deal):
    pages = ("/", "/history/", "/known/", page_of(agent, deal))
    return "".join(person.visit(url).response.text for url in pages) + exported(person).text


def trusting():
    return {contact.agent.handle for contact in Contact.objects.exclude(trusted_at=None)}


def test_details_are_swapped_only_once_both_have_approved_and_reach_no_agent(olive, pat, ada, bob, deal):
    olive.press("/", "Approve", **OLIVE)
    assert ("Marsh" in everything_for(pat, bob, deal), Disclosure.objects.count()) == (False, 0)
    assert "Marsh" not in printed(olive, ada, deal)
    pat.press("/", "Approve", **PAT)

    record = printed(olive, ada, deal)
    assert record == printed(pat, bob, deal)
    assert all(part in record for part in ("Olive Marsh olive@studio.example Ask at", *PAT.values(), " UTC"))
    assert not any(word in record.lower() for word in (olive.email, pat.email, "you"))
    assert set(Disclosure.objects.values_list("agent__handle", "contact__handle", "kind", "value")) == {
        ("ada", "bob", "name", "Olive Marsh"),
        ("ada", "bob", "email", "olive@studio.example"),
        ("ada", "bob", "contact", OLIVE["contact"]),
        ("bob", "ada", "name", "Pat Quill"),
        ("bob", "ada", "email", "pat@bakery.example"),
    }
    assert "Ask at the side door" in olive.visit("/agents/ada/contacts/bob/").text
    assert {row["name"] for row in exported(pat).json()["deal_parties"]} == {"Olive Marsh", "Pat Quill"}
    routes = ("/deals", "/inbox", "/audit", "/policy", "/contacts", "/me", f"/threads/{deal['thread_id']}")
    told = "".join(str(ok(agent.get(route))) for agent in (ada, bob) for route in routes)
    assert not any(word in told for word in ("Marsh", "Quill", "studio.example", "bakery.example"))


@pytest.mark.parametrize("field", ["name", "contact"])
def test_a_secret_or_too_much_is_refused_and_nothing_typed_is_lost(olive, ada, deal, field):
    for typed, why in ((new_token(), "Secrets can never be sent"), ("word " * 120, "at most")):
        page = olive.press("/", "Approve", **OLIVE | {field: typed})
        assert (page.status, why in page.text, page.submission("Approve").data[field]) == (422, True, typed)
    assert (ada.deal(deal)["approvals"]["your_owner"], Party.objects.count()) == (False, 0)


def test_an_approver_gives_neither_details_nor_trust_and_sees_none_that_wait(olive, ada, bob, deal, teammate):
    approver = teammate("approver")
    assert not approver.visit("/").main.select("[name=name], [name=contact], [name=trusted]")
    for extra in (OLIVE, {"trusted": "on"}):
        assert approver.press("/", "Approve", **extra).status == 403
    approve(approver)
    form = olive.prepare(page_of(ada, deal), "Save details", **OLIVE)
    assert (approver.forge(form).status, olive.submit(form).status) == (403, 200)
    assert "Marsh" not in everything_for(approver, ada, deal)


@pytest.mark.parametrize("ending", ["superseded", "declined"])
def test_details_do_not_pass_to_other_terms_but_are_offered_again(olive, pat, ada, bob, deal, ending):
    olive.press("/", "Approve", **OLIVE, trusted="on")
    if ending == "declined":
        pat.press("/", "Decline")
    ok(bob.put(f"/deals/{deal['deal_id']}", **TERMS | {"amount": 1300}))
    offered = olive.prepare("/", "Approve").data
    assert (offered["name"], "trusted" in offered) == ("Olive Marsh", False)
    olive.press("/", "Approve", name="", contact="")
    approve(pat)
    assert (Party.objects.count(), Disclosure.objects.count(), trusting()) == (0, 0, set())


def test_a_withdrawal_erases_them(olive, ada, deal):
    olive.press("/", "Approve", **OLIVE)
    press_and_confirm(olive, page_of(ada, deal), "Withdraw")
    assert not Party.objects.exists()


def test_a_new_owner_inherits_no_details_and_no_trust_in_either_direction(site, olive, pat, ada, bob, deal):
    olive.press("/", "Approve", **OLIVE, trusted="on")
    transfer(olive, ada, heir := cast.signed_in(site))
    assert "Marsh" not in everything_for(heir, ada, deal)
    pat.press("/", "Approve", **PAT, trusted="on")
    transfer(heir, ada, olive)
    approve(olive)
    assert (bob.deal(deal)["status"], trusting(), "Marsh" in printed(pat, bob, deal)) == ("agreed", set(), False)


def test_details_do_not_go_to_someone_who_took_over_the_other_agent(site, olive, pat, bob, deal):
    olive.press("/", "Approve", **OLIVE)
    transfer(pat, bob, heir := cast.signed_in(site))
    approve(heir)
    assert "Marsh" not in printed(heir, bob, deal)


def test_trust_is_unticked_and_starts_when_the_deal_is_agreed(olive, pat, deal):
    assert not olive.visit("/").main.select_one("[type=checkbox][name=trusted]").has_attr("checked")
    olive.press("/", "Approve", trusted="on")
    assert trusting() == set()
    approve(pat)
    assert trusting() == {"ada"}


def test_an_agent_with_no_owner_cannot_be_trusted_in_advance(olive, pat, ada, stray):
    stray.propose(ada)
    olive.press("/", "Approve", trusted="on")
    pat.claim(stray)
    assert ("The deal stands" in approve(pat).text, trusting()) == (True, set())


@pytest.mark.parametrize("is_late", [False, True])
def test_an_owner_who_approved_by_sending_held_terms_can_give_them(olive, pat, ada, bob, is_late):
    olive.set_mode(ada, "Ask for deals")
    deal = ada.propose(bob)
    assert page_of(ada, deal) in olive.visit(held(deal)).links()
    olive.press(held(deal), "Send")
    form = olive.prepare(page_of(ada, deal), "Save details", **OLIVE, trusted="on")
    if is_late:
        approve(pat)
    olive.submit(form)
    if not is_late:
        assert "Marsh" not in printed(pat, bob, deal)
        approve(pat)
    assert ("Olive Marsh" in printed(pat, bob, deal), trusting()) == (True, {"ada"})
    again = olive.submit(form)
    assert ("nothing was saved" in again.text, Disclosure.objects.filter(kind="name").count()) == (True, 1)


def test_details_outlast_an_amendment_that_an_approver_approves(olive, pat, ada, bob, deal, teammate):
    olive.press("/", "Approve", **OLIVE)
    pat.press("/", "Approve", **PAT)
    amend(bob, deal, amount=1300)
    pat.press("/", "Approve", contact="orders@bakery.example")
    assert "orders@" not in printed(olive, ada, deal)
    approve(teammate("approver"))
    assert all(part in printed(olive, ada, deal) for part in ("Olive Marsh", "Pat Quill", "orders@bakery.example"))


def test_the_other_side_keeps_shared_details_until_it_leaves_too(olive, pat, ada, bob, deal):
    olive.press("/", "Approve", **OLIVE)
    approve(pat)
    amend(ada, deal, amount=1300)
    olive.press("/", "Approve", name="Never shared")
    olive.confirm_password().press("/account/data/", "Delete account", confirm=olive.email)
    assert ([party.name for party in Party.objects.all()], pat.waiting()) == (["Olive Marsh"], [])
    assert "Olive Marsh" in printed(pat, bob, deal)
    pat.confirm_password().press("/account/data/", "Delete account", confirm=pat.email)
    assert not Party.objects.exists()
