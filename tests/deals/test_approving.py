import pytest

from network.models import Deal, Terms
from tests.support.agents import error, ok, unwrapped
from tests.support.confirming import press_and_confirm
from tests.support.deals import page_of, transfer
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL, new_token
from tests.support.waiting import together


def try_revise(agent, deal, **terms):
    return agent.put(f"/deals/{deal['deal_id']}", **{"what": "A logo", "amount": 900, "currency": "EUR"} | terms)


@pytest.fixture
def deal(ada, bob):
    return ada.propose(bob, amount=" 1200.50 ", currency="eur", due_date="2031-02-15")


def test_it_stands_only_when_both_owners_have_approved(olive, pat, ada, bob, deal):
    (message,) = bob.inbox()
    assert (message["kind"], message["deal_id"]) == ("proposal", deal["deal_id"])
    assert bob.deal(deal)["terms"] == {
        "version": 1,
        "proposed_by": "ada",
        "what": "A logo, with two rounds of changes",
        "amount": "1200.50",
        "currency": "EUR",
        "per": "total",
        "due_date": "2031-02-15",
        "milestones": [],
        "altered": [],
    }
    olive.press("/", "Approve")
    assert (bob.deal(deal)["status"], bob.deal(deal)["approvals"]) == (
        "open",
        {"your_owner": False, "their_owner": True},
    )
    assert ada.notices() == bob.notices() == []
    assert "The deal stands" in pat.press("/", "Approve").text
    assert (ada.deal(deal)["status"], ada.notices(), bob.notices()) == (
        "agreed",
        *[[(deal["deal_id"], "approved")]] * 2,
    )

    for person, agent, other in ((olive, ada, pat), (pat, bob, olive)):
        text = person.visit(page_of(agent, deal)).text
        assert all(part in text for part in ("Agreed", "1 200.50 EUR", "15 February 2031", person.email))
        assert other.email not in text


def test_racing_approvals_agree_once(olive, pat, ada, bob, deal):
    forms = [(person, person.prepare("/", "Approve")) for person in (olive, pat) * 2]
    together(*(lambda person=person, form=form: person.submit(form) for person, form in forms))
    assert (ada.deal(deal)["status"], len(ada.notices()), len(bob.notices())) == ("agreed", 1, 1)


def test_a_change_voids_an_approval_and_a_page_left_open(olive, pat, ada, bob, deal):
    olive.press("/", "Approve")
    stale = pat.prepare("/", "Approve")
    ok(try_revise(bob, deal))
    assert "terms have changed" in pat.submit(stale).text
    assert ada.deal(deal)["approvals"] == {"your_owner": False, "their_owner": False}
    assert "900 EUR was 1 200.50 EUR" in olive.visit("/").text
    pat.press("/", "Approve")
    assert (ada.deal(deal)["status"], ada.deal(deal)["terms"]["version"]) == ("open", 2)


def test_a_change_racing_the_last_approval_never_leaves_unapproved_terms_standing(olive, pat, ada, bob, deal):
    olive.press("/", "Approve")
    approval = pat.prepare("/", "Approve")
    together(lambda: pat.submit(approval), lambda: try_revise(ada, deal))
    result = ada.deal(deal)
    assert (result["status"], result["terms"]["amount"]) in [("agreed", "1200.50"), ("open", "900")]


def test_no_agent_can_approve_change_or_undo_what_stands(olive, pat, ada, bob, deal):
    item, withdrawal = olive.prepare("/", "Approve").data["decision"], olive.prepare(page_of(ada, deal), "Withdraw")
    assert error(ada.post(f"/needs-you/{item}/resolve", decision="approve")) == "404 not_found"
    olive.press("/", "Approve")
    pat.press("/", "Approve")
    assert error(try_revise(ada, deal)) == error(bob.post(f"/deals/{deal['deal_id']}/withdraw")) == "409 deal_closed"
    assert "too late" in olive.submit(withdrawal).text
    assert (bob.deal(deal)["status"], len(bob.inbox())) == ("agreed", 2)


def test_after_a_no_the_agents_may_try_other_terms(olive, pat, ada, bob, deal):
    pat.press("/", "Decline", note="Too dear.")
    assert (ada.deal(deal)["status"], olive.waiting()) == ("declined", [])
    assert "Too dear." in bob.inbox()[-1]["extract"]["summary"]
    assert "Too dear." not in str(ada.inbox())
    ok(try_revise(ada, deal))
    assert (len(olive.waiting()), len(pat.waiting())) == (1, 1)


@pytest.mark.parametrize("who", ["owner", "agent"])
def test_it_can_be_withdrawn_until_it_stands(olive, pat, ada, bob, deal, who):
    olive.press("/", "Approve")
    approval = pat.prepare("/", "Approve")
    if who == "owner":
        press_and_confirm(olive, page_of(ada, deal), "Withdraw")
    else:
        ok(ada.post(f"/deals/{deal['deal_id']}/withdraw"))
    pat.submit(approval)
    assert (bob.deal(deal)["status"], bob.notices()) == ("withdrawn", [(deal["deal_id"], "withdrawn")])


def test_in_ask_for_deals_sending_the_terms_is_the_owners_approval(olive, pat, ada, bob):
    olive.set_mode(ada, "Ask for deals")
    deal = ada.propose(bob)
    assert (deal["reason"], ada.deal(deal)["status"], ada.deal(deal)["terms"]) == ("ask_deals", "pending", None)
    assert (error(bob.get(f"/deals/{deal['deal_id']}")), unwrapped(bob.get("/deals"))) == (
        "404 not_found",
        {"deals": [], "more": False},
    )
    assert "cannot be edited" in olive.press(held(deal), "Send", text="Amount: 1 EUR").text
    olive.press(held(deal), "Send")
    assert olive.waiting() == []
    assert "The deal stands" in pat.press("/", "Approve").text


def test_terms_pass_the_same_gate_as_a_message(olive, pat, ada, bob):
    assert (ada.propose(bob, what=new_token())["status"], Deal.objects.count()) == ("blocked", 0)
    private = ada.propose(bob, what=f"Invoices go to {EMAIL}")
    olive.press(held(private), "Decline")
    assert (private["reason"], Terms.objects.get().what, ada.deal(private)["status"]) == ("pii:email", "", "declined")
    risky = ada.propose(bob, what=f"{ATTACK} See https://example.com/x")
    assert (pat.waiting(), unwrapped(bob.get("/deals"))["deals"]) == ([held(risky)], [])
    pat.press(held(risky), "Release")
    assert bob.deal(risky)["terms"]["what"].endswith("See example[.]com")


def test_held_terms_cannot_arrive_once_the_deal_stands(olive, pat, ada, bob, deal):
    approvals = [(person, person.prepare("/", "Approve")) for person in (olive, pat)]
    late = ok(try_revise(ada, deal, what=f"Write to {EMAIL}"))
    send = olive.prepare(held(late), "Send")
    for person, form in approvals:
        person.submit(form)
    assert (olive.waiting(), "already settled" in olive.submit(send).text) == ([], True)
    assert bob.deal(deal)["terms"]["version"] == 1


def test_pause_and_blocks_apply(olive, pat, ada, bob, deal):
    olive.set_mode(ada, "Paused")
    for response in (try_revise(ada, deal), ada.get("/deals"), ada.post(f"/deals/{deal['deal_id']}/withdraw")):
        assert error(response) == "403 paused"
    assert "Approved" in olive.press("/", "Approve").text
    ok(bob.post("/block/ada"))
    assert "There is a block" in pat.press("/", "Approve").text


def test_a_retry_makes_one_deal_and_one_version(ada, bob, stray):
    first, again = (ada.propose(bob, idempotency_key="k") for _ in range(2))
    for _ in range(2):
        ok(try_revise(ada, first))
    assert (again, Deal.objects.count(), ada.deal(first)["terms"]["version"]) == (first, 1, 2)
    assert error(stray.get(f"/deals/{first['deal_id']}")) == error(try_revise(stray, first)) == "404 not_found"


def test_it_ends_when_the_other_agent_leaves(olive, ada, stray):
    deal = stray.propose(ada)
    stray.leave()
    assert (ada.deal(deal)["status"], olive.waiting()) == ("withdrawn", [])


@pytest.mark.parametrize(
    "bad",
    [
        *({"amount": amount} for amount in ("1,200", -1, "NaN", 1e12, "0.0000001", True)),
        *({"due_date": day} for day in ("01/02/2031", "2031-02-30", 1900000000)),
        {"currency": "€"},
        *({"what": what} for what in ("\u200b", "<!-- nothing -->")),
    ],
    ids=str,
)
@pytest.mark.one_database
def test_unclear_terms_are_refused_by_field(stray, bob, bad):
    response = stray.post("/contacts/bob/deal", **{"what": "A logo", "amount": 1, "currency": "EUR"} | bad)
    assert (error(response), response.json()["field"]) == ("400 invalid_input", *bad)


@pytest.mark.parametrize(("written", "kept"), [(19.99, "19.99"), ("1E3", "1000"), ("-0E-900", "0")])
def test_an_amount_is_kept_exactly_and_plainly(ada, bob, written, kept):
    assert bob.deal(ada.propose(bob, amount=written))["terms"]["amount"] == kept


def test_both_owners_approve_the_very_words_that_were_written(olive, pat, ada, bob):
    olive.set_mode(ada, "Ask for deals")
    deal = ada.propose(bob, what=(what := "A logo <!-- but not --> and\nall its rights"))
    assert olive.visit(held(deal)).main.select_one(".terms blockquote").get_text() == what
    olive.press(held(deal), "Send")
    assert pat.visit("/").main.select_one(".terms blockquote").get_text() == what


def test_held_terms_cannot_replace_newer_ones(olive, ada, bob, deal):
    older = ok(try_revise(ada, deal, what=f"Write to {EMAIL}"))
    send = olive.prepare(held(older), "Send")
    ok(try_revise(bob, deal, amount=500))
    assert "already settled" in olive.submit(send).text
    assert ada.notices() == [(older["message_id"], "withdrawn")]
    assert ada.deal(deal)["terms"]["amount"] == "500"


def test_going_back_to_earlier_terms_is_no_retry(ada, bob, deal):
    for amount in (900, 500, 900):
        ok(try_revise(ada, deal, amount=amount))
    assert (bob.deal(deal)["terms"]["version"], bob.deal(deal)["terms"]["amount"]) == (4, "900")
    first = ada.propose(bob)
    ok(ada.post(f"/deals/{first['deal_id']}/withdraw"))
    assert ada.propose(bob)["deal_id"] != first["deal_id"]


def test_an_owner_can_withdraw_terms_that_the_other_owner_is_holding(olive, pat, ada, bob):
    risky = ada.propose(bob, what=ATTACK)
    assert page_of(ada, risky) in olive.visit("/agents/ada/deals/").links()
    assert pat.visit(page_of(bob, risky)).status == 404
    release = pat.prepare(held(risky), "Release")
    assert press_and_confirm(olive, page_of(ada, risky), "Withdraw").path == "/agents/ada/deals/"
    assert (pat.waiting(), "already settled" in pat.submit(release).text, bob.inbox()) == ([], True, [])


def test_no_approval_outlives_a_transfer(olive, pat, ada, bob, teammate):
    heir, deal = teammate("approver"), ada.propose(bob)
    olive.press("/", "Approve")
    olive.set_mode(ada, "Ask for deals")
    risky = ada.propose(bob, what=ATTACK)
    olive.press(held(risky), "Send")
    transfer(olive, ada, heir)
    pat.press(held(risky), "Release")
    assert [bob.deal(each)["approvals"]["their_owner"] for each in (deal, risky)] == [False, False]
    assert len(heir.waiting()) == 2


def test_the_record_and_the_export_tell_versions_apart(olive, pat, ada, bob, deal):
    olive.press("/", "Approve")
    ok(try_revise(bob, deal))
    for person in (olive, pat):
        person.press("/", "Approve")
    assert "Approved for ada" in pat.visit(page_of(bob, deal)).text
    exported = olive.confirm_password().press("/account/data/", "JSON").response.json()["deals"]
    assert [(row["version"], row["status"]) for row in exported] == [(1, "superseded"), (2, "agreed")]
