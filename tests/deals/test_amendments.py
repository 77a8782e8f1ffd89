import pytest

from network.models import Terms
from tests.support import cast
from tests.support.agents import error, ok
from tests.support.confirming import press_and_confirm
from tests.support.deals import (
    FILES,
    SKETCHES,
    TERMS,
    amend,
    approve,
    marks,
    outcomes,
    page_of,
    printed,
    transfer,
    try_amend,
    try_deliver,
)
from tests.support.owners import held
from tests.support.samples import ATTACK
from tests.support.waiting import together


def standing(agent, deal):
    read = agent.deal(deal)
    return read["status"], read["terms"]["amount"], read["amendment"] and read["amendment"]["terms"]["amount"]


def withdraw_amendment(agent, deal):
    return ok(agent.post(f"/deals/{deal['deal_id']}/amendment/withdraw"))


def test_the_agreed_terms_stand_until_both_owners_approve_the_amendment(olive, pat, ada, bob, agreed):
    amend(bob, agreed, amount=1500)
    assert "1 500 EUR was 1 200 EUR" in olive.visit("/").text
    approve(olive)
    assert standing(ada, agreed) == ("agreed", "1200", "1500")
    assert ada.deal(agreed)["amendment"]["approvals"] == {"your_owner": True, "their_owner": False}
    assert printed(olive, ada, agreed) == printed(pat, bob, agreed)
    rows = olive.confirm_password().press("/account/data/", "JSON").response.json()["deals"]
    assert [(row["status"], row["amends_version"], len(row["milestones"])) for row in rows] == [
        ("agreed", None, 2),
        ("open", 1, 2),
    ]
    assert "The amendment stands" in approve(pat).text
    assert standing(ada, agreed) == ("agreed", "1500", None)
    assert outcomes(ada) == outcomes(bob) == ["approved", "amended"]
    assert "Agreed, then amended" in printed(olive, ada, agreed) == printed(pat, bob, agreed)


@pytest.mark.parametrize("ending", ["decline", "agent", "owner"])
def test_after_a_decline_or_a_withdrawal_the_deal_is_as_it_was(olive, pat, ada, bob, agreed, ending):
    before = bob.deal(agreed)
    amend(ada, agreed, amount=1500)
    approve(olive)
    stale = pat.prepare("/", "Approve")
    if ending == "decline":
        pat.press("/", "Decline")
    elif ending == "agent":
        assert withdraw_amendment(ada, agreed) == withdraw_amendment(ada, agreed)
    else:
        press_and_confirm(olive, page_of(ada, agreed), "Withdraw the amendment")
    pat.submit(stale)
    outcome = "amendment_declined" if ending == "decline" else "amendment_withdrawn"
    assert (bob.deal(agreed), outcomes(bob), pat.waiting()) == (before, ["approved", outcome], [])
    amend(ada, agreed, amount=1500)  # the same words again are no retry
    assert standing(bob, agreed) == ("agreed", "1200", "1500")


def test_only_an_agreed_deal_is_amended_and_only_by_this_route(ada, bob, stray, agreed):
    amend(ada, agreed, amount=1500)
    url, other = f"/deals/{agreed['deal_id']}", ada.propose(bob)
    assert error(ada.put(url, **TERMS | {"amount": 1500})) == error(ada.post(f"{url}/withdraw")) == "409 deal_closed"
    assert (error(try_amend(ada, other)), error(try_amend(stray, agreed))) == ("409 deal_not_agreed", "404 not_found")
    ok(ada.post(f"/deals/{other['deal_id']}/withdraw"))
    assert error(try_amend(ada, other)) == "409 deal_closed"


def test_a_retry_makes_one_version_and_a_newer_amendment_voids_approvals(olive, pat, ada, bob, agreed):
    assert amend(ada, agreed, amount=1500) == amend(ada, agreed, amount=1500)
    approve(olive)
    stale, withdrawal = pat.prepare("/", "Approve"), olive.prepare(page_of(ada, agreed), "Withdraw the amendment")
    amend(bob, agreed, amount=1300)
    assert "terms have changed" in pat.submit(stale).text
    assert "nothing was withdrawn" in olive.submit(olive.submit(withdrawal).submission("Withdraw the amendment")).text
    approve(pat)
    assert (standing(ada, agreed), Terms.objects.count()) == (("agreed", "1200", "1300"), 3)


def test_a_withdrawal_racing_the_last_approval_has_one_winner(olive, pat, ada, bob, agreed):
    amend(ada, agreed, amount=1500)
    approve(olive)
    approval = pat.prepare("/", "Approve")
    together(lambda: pat.submit(approval), lambda: withdraw_amendment(ada, agreed))
    result = (standing(bob, agreed)[1], *outcomes(bob)[1:])
    assert result in [("1500", "amended"), ("1200", "amendment_withdrawn")]


def test_a_held_amendment_is_approved_by_sending_it(olive, pat, ada, bob, agreed):
    olive.set_mode(ada, "Ask for deals")
    sent = amend(ada, agreed, amount=1500)
    withdraw_amendment(bob, agreed)  # it cannot know of this one
    assert (standing(bob, agreed), "would amend" in olive.visit(held(sent)).text) == (("agreed", "1200", None), True)
    olive.press(held(sent), "Send")
    approve(pat)
    assert standing(bob, agreed) == ("agreed", "1500", None)


def test_a_held_amendment_goes_when_it_is_withdrawn_or_another_is_agreed(olive, pat, ada, bob, agreed):
    amend(ada, agreed, what=ATTACK)
    withdraw_amendment(ada, agreed)
    assert (pat.waiting(), outcomes(bob)) == ([], ["approved"])
    amend(bob, agreed, amount=1300)
    approvals = [(person, person.prepare("/", "Approve")) for person in (olive, pat)]
    release = pat.prepare(held(amend(ada, agreed, what=ATTACK)), "Release")
    for person, form in approvals:
        person.submit(form)
    assert ("already settled" in pat.submit(release).text, standing(bob, agreed)) == (True, ("agreed", "1300", None))


def test_an_amendment_may_keep_a_date_that_has_passed(ada, agreed):
    done = SKETCHES | {"date": "2020-01-01"}
    Terms.objects.update(milestones=[done, FILES])
    assert error(try_amend(ada, agreed, milestones=[done | {"date": "2020-01-02"}])) == "400 invalid_input"
    assert amend(ada, agreed, milestones=[done])["status"] == "delivered"


def test_a_new_owner_is_asked_again_about_the_amendment_alone(site, olive, pat, ada, bob, agreed):
    amend(bob, agreed, amount=1500)
    approve(olive)
    transfer(olive, ada, heir := cast.signed_in(site))
    approve(pat)
    assert (standing(bob, agreed), len(heir.waiting())) == (("agreed", "1200", "1500"), 1)
    assert bob.deal(agreed)["approvals"] == {"your_owner": True, "their_owner": True}


def test_marks_follow_unchanged_milestones_and_a_paid_one_stays_on_the_record(olive, pat, ada, bob, agreed):
    ok(try_deliver(ada, agreed, milestone=2))
    pat.press(page_of(bob, agreed), "Mark as paid")
    olive.press("/", "Confirm")
    stale = pat.prepare(page_of(bob, agreed), "Mark as paid")
    amend(ada, agreed, milestones=[FILES | {"amount": "800.00"}, SKETCHES | {"amount": "100"}])
    for person in (olive, pat):
        assert "drops milestone 1 of version 1, which is marked as paid (400 EUR)" in person.visit("/").text
        approve(person)
    assert marks(bob, agreed) == [(2, 1, "delivered", "marked"), (1, 1, "paid", "confirmed")]
    record = printed(olive, ada, agreed)
    assert "Milestone 1 of version 1: paid (400 EUR, since changed or dropped): Three sketches" in record
    assert record == printed(pat, bob, agreed)
    assert "nothing was marked" in pat.submit(stale).text
    assert error(try_deliver(ada, agreed, milestone=2, version=1)) == "409 outdated_version"
    assert "The final files" in pat.press("/", "Confirm").text
