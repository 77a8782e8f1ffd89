import json
from datetime import timedelta

import pytest
from django.utils import timezone

from network.models import Decision, Disclosure, Grant
from network.protocol import drafts
from tests.support.agents import error, ok
from tests.support.connectors import Local, Stdio
from tests.support.samples import EMAIL, PHONE
from tests.support.waiting import eventually, together

TEXT = f"Write to {EMAIL} or call {PHONE}."
MASKED = "Write to n•••.v•••@e••••••.o•• or call +•• •• •••• ••23."
SALT = "some salt"


@pytest.fixture
def kept(olive, cleo, bob):
    receipt = cleo("message", handle="bob", text=TEXT)
    assert (receipt["status"], receipt["needs_you"]) == ("blocked_locally", True)
    return receipt


def show(agent, text=TEXT, masked=MASKED, kinds=("email", "phone")):
    fields = {"handle": "bob", "masked_text": masked, "hash": drafts.text_hash(SALT, text), "kinds": kinds}
    return {"id": ok(agent.post("/drafts", **fields))["id"], "salt": SALT}


def test_the_owner_sees_the_message_masked_and_this_once_sends_it_once(meddler, olive, cleo, bob, kept):
    assert cleo("message", handle="bob", text=TEXT)["draft_id"] == kept["draft_id"]
    page = olive.visit("/")
    assert (MASKED in page.text, len(olive.waiting())) == (True, 1)
    assert page.main.select_one("[name=allow][checked]").parent.get_text() == "This once"
    assert (cleo.client.send_approved_drafts(), EMAIL in str(meddler.seen)) == ([], False)
    olive.press("/", "Approve")
    together(*(Local(meddler.url).client.send_approved_drafts for _ in range(3)))
    (message,) = bob.inbox()
    assert (message["extract"]["summary"], message["approved_by_owner"]) == (TEXT, True)
    assert (Grant.objects.count(), Disclosure.objects.filter(basis="approval").count()) == (0, 2)
    assert not any(EMAIL in path.read_text() for path in cleo.folder.iterdir())
    assert cleo("message", handle="bob", text=TEXT)["message_id"] == message["id"]  # a model that resends anyway
    assert cleo("message", handle="bob", text=TEXT)["status"] == "blocked_locally"
    assert len(bob.inbox()) == 1


@pytest.mark.slow
def test_a_connector_that_starts_later_sends_it_with_no_call_from_the_model(meddler, olive, bob, kept):
    olive.press("/", "Approve")
    with Stdio("--server", meddler.url):
        assert eventually(bob.summaries) == [TEXT]


def test_a_lost_answer_and_a_pause_neither_lose_it_nor_double_it(meddler, olive, cleo, bob, kept):
    olive.press("/", "Approve")
    olive.set_mode(cleo, "Paused")
    assert (cleo.client.send_approved_drafts(), bob.inbox()) == ([], [])
    olive.set_mode(cleo, "Autopilot")
    meddler.once("/message", lambda pass_on: pass_on() and None)
    receipts = [receipt for _ in range(3) for receipt in Local(meddler.url).client.send_approved_drafts()]
    assert ([receipt["status"] for receipt in receipts], bob.summaries()) == (["delivered"], [TEXT])


def test_a_declined_draft_is_erased_on_both_machines(olive, cleo, bob, kept):
    assert MASKED not in olive.press("/", "Decline").text
    assert (cleo.client.send_approved_drafts(), bob.inbox(), list(cleo.folder.glob("draft-*"))) == ([], [], [])


def test_a_grant_meanwhile_sends_it_once_and_ends_the_question(olive, cleo, bob, kept):
    approve = olive.prepare("/", "Approve")
    olive.grant(cleo, bob, "email", "phone")
    assert cleo("message", handle="bob", text=TEXT)["status"] == "delivered"
    assert "already settled" in olive.submit(approve).text
    assert (cleo.client.send_approved_drafts(), bob.summaries()) == ([], [TEXT])


def test_the_second_choice_grants_the_kinds(olive, cleo, bob, kept):
    olive.press("/", "Approve", allow="kind")
    assert cleo("message", handle="bob", text=TEXT)["status"] == "delivered"
    assert cleo("message", handle="bob", text="Or other@example.org")["status"] == "delivered"
    assert (cleo.client.send_approved_drafts(), len(bob.inbox())) == ([], 2)


def test_the_agent_can_swap_neither_recipient_nor_words_nor_value(olive, ada, bob, stray):
    approval = show(ada)
    assert error(ada.try_send(bob, TEXT, approval=approval)) == "409 approval_mismatch"
    ok(ada.post(f"/needs-you/{approval['id']}/resolve", decision="approve"))
    assert error(ada.try_send(bob, TEXT, approval=approval)) == "409 approval_mismatch"
    olive.press(f"/questions/{approval['id']}/", "Approve")
    swapped = [
        ada.try_send(stray, TEXT, approval=approval),
        ada.try_send(bob, TEXT.replace("Write", "Wrote"), approval=approval),
        ada.try_send(bob, TEXT.replace("noor", "nora"), approval=approval),
        ada.try_send(bob, TEXT, kind="proposal", approval=approval),
    ]
    assert set(map(error, swapped)) == {"409 approval_mismatch"}
    assert error(bob.try_send(ada, TEXT, approval=approval)) == "404 not_found"
    sends = [lambda key=key: ada.send(bob, TEXT, approval=approval, idempotency_key=key) for key in "abc"]
    assert len({json.dumps(receipt) for receipt in together(*sends)}) == 1
    assert bob.summaries() == [TEXT]


def test_a_mask_can_hide_nothing_but_the_details_that_the_owner_was_told_of(olive, ada, bob):
    hidden_words = show(ada, f"We accept. {EMAIL}", f"•• ••••••. {drafts.partly_masked(EMAIL)}", ["email"])
    olive.press("/", "Approve")
    assert error(ada.try_send(bob, f"We accept. {EMAIL}", approval=hidden_words)) == "409 approval_mismatch"
    hidden_kind = show(ada, kinds=["email"])
    olive.press("/", "Approve")
    assert ada.send(bob, TEXT, approval=hidden_kind)["status"] == "held"


def test_the_rules_are_shown_with_a_draft_and_apply_to_what_was_masked(olive, ada, bob):
    text = f"We accept. Write to {EMAIL}"
    approval = show(ada, text, drafts.partly_masked(text), ["email"])
    assert "reads as an acceptance" in olive.visit("/").text
    olive.press("/", "Approve")
    olive.set_rules(ada, never_say="Vale")
    assert (ada.send(bob, text, approval=approval)["status"], bob.inbox()) == ("held", [])
    assert "It says “Vale”" in olive.visit("/").text


def test_an_approval_lasts_a_week(olive, ada, bob):
    approval = show(ada)
    olive.press("/", "Approve")
    Decision.objects.update(closed_at=timezone.now() - timedelta(days=8))
    assert ok(ada.get(f"/drafts/{approval['id']}"))["status"] == "expired"
    assert error(ada.try_send(bob, TEXT, approval=approval)) == "409 approval_mismatch"


def test_terms_with_a_detail_are_shown_masked_with_the_request_for_a_grant(meddler, olive, cleo, bob):
    assert cleo("propose_deal", handle="bob", what=TEXT, amount=1, currency="EUR")["needs_you"]
    assert (MASKED in olive.visit("/").text, EMAIL in str(meddler.seen)) == (True, False)


def test_the_same_words_in_a_thread_or_with_padding_are_the_same_draft(olive, cleo, bob, kept):
    olive.press("/", "Approve", allow="kind")
    (sent,) = cleo.client.send_approved_drafts()
    again = cleo("message", handle="bob", text=f"{TEXT}\n", thread_id=sent["thread_id"])
    assert (again["message_id"], bob.summaries()) == (sent["message_id"], [TEXT])


def test_a_draft_is_kept_when_the_answer_to_showing_it_is_lost(meddler, olive, cleo, bob):
    meddler.faults["/drafts"] = lambda pass_on: pass_on() and None
    assert cleo("message", handle="bob", text=TEXT)["error"] == "outcome_unknown"
    meddler.faults.clear()
    olive.press("/", "Approve")
    cleo.client.send_approved_drafts()
    assert bob.summaries() == [TEXT]


def test_a_term_that_was_shown_does_not_cover_one_that_was_masked(olive, ada, bob):
    olive.set_rules(ada, never_say="Acme\nVale")
    text = f"We worked for Acme. Write to {EMAIL}"
    approval = show(ada, text, drafts.partly_masked(text), ["email"])
    olive.press("/", "Approve")
    assert (ada.send(bob, text, approval=approval)["status"], bob.inbox()) == ("held", [])
