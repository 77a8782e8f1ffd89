import pytest

from network.models import Mark
from tests.support.agents import error, ok
from tests.support.deals import approve, marks, outcomes, page_of, printed, try_deliver
from tests.support.waiting import together


def test_a_milestone_is_delivered_paid_and_confirmed(olive, pat, ada, bob, agreed):
    ok(try_deliver(ada, agreed, milestone=1))
    assert (olive.waiting(), "ada says that milestone 1 is delivered" in pat.visit("/").text) == ([], True)
    pat.press("/", "Confirm")
    pat.press(page_of(bob, agreed), "Mark as paid")
    assert marks(ada, agreed) == [(1, 1, "delivered", "confirmed"), (1, 1, "paid", "marked")]
    olive.press("/", "Confirm")
    assert marks(bob, agreed) == [(1, 1, "delivered", "confirmed"), (1, 1, "paid", "confirmed")]
    expected = ["approved", "marked_delivered", "mark_confirmed", "marked_paid", "mark_confirmed"]
    assert outcomes(ada) == outcomes(bob) == expected
    record = printed(olive, ada, agreed)
    assert (record, record.count("Confirmed on")) == (printed(pat, bob, agreed), 2)
    rows = olive.confirm_password().press("/account/data/", "JSON").response.json()["deal_marks"]
    assert [(row["side"], row["kind"]) for row in rows] == [("ada", "delivered"), ("bob", "paid")]


def test_no_agent_pays_or_confirms_and_repeats_change_nothing(pat, ada, bob, agreed):
    together(*[lambda: ok(try_deliver(ada, agreed, milestone=2, kind="paid", status="confirmed"))] * 3)
    ok(try_deliver(bob, agreed, milestone=2))
    item = pat.prepare("/", "Confirm").data["decision"]
    assert error(bob.post(f"/needs-you/{item}/resolve", decision="approve")) == "404 not_found"
    assert (marks(bob, agreed), len(pat.waiting())) == ([(1, 2, "delivered", "marked")], 1)
    assert outcomes(bob) == ["approved", "marked_delivered"]


def test_a_double_click_marks_once(olive, pat, bob, agreed):
    form = pat.prepare(page_of(bob, agreed), "Mark as paid")
    together(*[lambda: pat.submit(form)] * 2)
    assert (Mark.objects.count(), len(olive.waiting())) == (1, 1)


def test_an_approver_can_only_dispute(olive, ada, bob, agreed, teammate):
    approver = teammate("approver")
    ok(try_deliver(bob, agreed, milestone=1))
    assert "Confirm" not in approver.visit("/").buttons()
    assert set(approver.visit(page_of(ada, agreed)).buttons()) == {"Print"}
    forms = [olive.prepare(page_of(ada, agreed), label) for label in ("Mark as paid", "Start a project")]
    assert {approver.forge(form).status for form in (olive.prepare("/", "Confirm"), *forms)} == {403}
    approver.press("/", "Dispute", note="Only two came.")
    assert marks(bob, agreed) == [(1, 1, "delivered", "disputed")]
    assert ("Only two" in str(ada.inbox()), "Only two" in str(bob.inbox())) == (True, False)
    ok(try_deliver(bob, agreed, milestone=1))
    assert (marks(bob, agreed), len(olive.waiting())) == ([(1, 1, "delivered", "marked")], 1)


def test_a_mark_can_be_taken_back_by_its_own_side_until_it_is_answered(olive, pat, ada, bob, agreed):
    pat.press(page_of(bob, agreed), "Mark as paid")
    confirmation, taking_back = olive.prepare("/", "Confirm"), pat.prepare(page_of(bob, agreed), "Take back")
    assert olive.forge(type(taking_back)(page_of(ada, agreed), taking_back.data)).status == 404
    pat.submit(taking_back)
    assert "already settled" in olive.submit(confirmation).text
    assert "Taken back on" in printed(olive, ada, agreed)
    pat.press(page_of(bob, agreed), "Mark as paid")
    taking_back = pat.prepare(page_of(bob, agreed), "Take back")
    olive.press("/", "Confirm")
    assert "already settled" in pat.submit(taking_back).text
    assert marks(ada, agreed) == [(1, 1, "paid", "confirmed")]


def test_a_deal_without_milestones_is_marked_whole(olive, pat, ada, bob):
    deal = ada.propose(bob)
    assert error(try_deliver(ada, deal)) == "409 deal_not_agreed"
    approve(olive, pat)
    assert error(try_deliver(ada, deal, milestone=1)) == "400 invalid_input"
    ok(try_deliver(ada, deal))
    assert "the whole deal is delivered" in pat.press("/", "Confirm").text
    assert marks(ada, deal) == [(1, None, "delivered", "confirmed")]


def test_the_milestone_must_be_one_of_ones_own_deal(ada, stray, agreed):
    for number in (None, 0, 3, "one", True):
        assert try_deliver(ada, agreed, milestone=number).json()["field"] == "milestone"
    assert error(try_deliver(stray, agreed, milestone=1)) == "404 not_found"


@pytest.mark.parametrize("refusal", ["paused", "blocked", "owner_required", "suspended"])
@pytest.mark.one_database
def test_whatever_stops_a_message_stops_a_mark(olive, moderator, ada, bob, agreed, refusal):
    {
        "paused": lambda: olive.set_mode(ada, "Paused"),
        "blocked": lambda: ok(bob.post("/block/ada")),
        "owner_required": lambda: olive.press(f"/agents/ada/conversations/{agreed['thread_id']}/", "Take over"),
        "suspended": lambda: moderator.press("/console/agents/ada/", "Suspend", reason="Spam"),
    }[refusal]()
    assert (error(try_deliver(ada, agreed, milestone=1)), Mark.objects.count()) == (f"403 {refusal}", 0)


def test_the_record_keeps_marks_when_one_side_leaves(olive, pat, ada, bob, agreed):
    ok(try_deliver(ada, agreed, milestone=1))
    pat.press(page_of(bob, agreed), "Mark as paid")
    olive.confirm_password().press("/agents/ada/keys/", "Delete agent", confirm="ada")
    assert (pat.waiting(), printed(pat, bob, agreed).count("Not confirmed")) == ([], 2)
    assert set(pat.visit(page_of(bob, agreed)).buttons()) == {"Print"}
    assert error(try_deliver(bob, agreed, milestone=2)) == "404 not_found"
