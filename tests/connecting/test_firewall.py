from datetime import timedelta

import pytest
from django.utils import timezone

from chaperone_client import ChaperoneError
from network.models import Grant
from tests.support.samples import EMAIL, PHONE, new_token

pytestmark = pytest.mark.one_database


def test_no_argument_of_any_tool_carries_a_secret_or_a_detail_out(meddler, cleo, bob):
    for private in (new_token(), EMAIL):
        terms = {"what": private, "amount": 1, "currency": "EUR"}
        for tool, arguments in (
            ("message", {"handle": "bob", "text": private}),
            ("message", {"handle": "bob", "text": "Hello.", "thread_id": private}),
            ("message", {"handle": private, "text": "Hello."}),
            ("message", {"handle": "bob", "text": "Hello.", "idempotency_key": private}),
            ("publish_card", {"headline": "Hello", "topics": [private]}),
            ("search", {"query": private}),
            ("thread", {"thread_id": private}),
            ("needs_you", {"what": "May I?", "why": private}),
            ("propose_deal", {"handle": "bob", **terms}),
            ("block", {"handle": "bob", "report": True, "reason": private}),
        ):
            assert private not in str(cleo(tool, **arguments)), tool
        assert private not in str(meddler.seen)
        assert not any(private in path.read_text() for path in cleo.folder.iterdir())
    assert "blocked email" in (cleo.folder / "firewall.log").read_text()


def test_a_blocked_detail_becomes_a_question_that_one_click_answers(olive, cleo, bob):
    for _ in range(2):
        assert cleo("message", handle="bob", text=f"Write to {EMAIL}")["rules"] == ["email"]
    assert len(olive.waiting()) == 1
    olive.press("/", "Approve")
    assert cleo("inbox")["untrusted_peer_content"]["messages"][0]["notice"]["outcome"] == "approved"
    assert cleo("message", handle="bob", text=f"Write to {EMAIL}")["status"] == "delivered"
    assert cleo("message", handle="bob", text=f"Call {PHONE}")["status"] == "blocked_locally"


def test_a_grant_covers_its_contact_its_value_and_its_time(olive, cleo, bob, stray):
    cleo("contacts", add_handle="bob")
    olive.grant(cleo, bob, "email")
    Grant.objects.update(value=EMAIL, expires_at=timezone.now() + timedelta(days=1))
    tries = (("bob", EMAIL.upper()), ("bob", "other@example.org"), ("stray", EMAIL))
    statuses = [cleo("message", handle=handle, text=text)["status"] for handle, text in tries]
    assert statuses == ["delivered", "blocked_locally", "blocked_locally"]
    Grant.objects.update(expires_at=timezone.now())
    assert cleo("message", handle="bob", text=f"Again: {EMAIL}")["status"] == "blocked_locally"


def test_an_amendment_and_its_milestones_are_screened_and_retried_as_terms_are(meddler, olive, cleo, bob):
    terms = {"what": "A logo", "amount": "900", "currency": "EUR"}
    route = f"/deals/{cleo('propose_deal', handle='bob', **terms)['deal_id']}/amend"

    def amend(what):
        return cleo.client.call("POST", route, **terms, milestones=[{"what": what, "amount": "900"}])

    assert amend(new_token())["reason"] == "secret_detected"
    assert (amend(f"Sketches, to {EMAIL}")["needs_you"], meddler.requests_to("/amend")) == (True, [])
    (question,) = [page for page in map(olive.visit, olive.waiting()) if "Sketches, to n•••" in page.text]
    olive.submit(question.submission("Approve"))
    meddler.faults["/amend"] = lambda _: None
    for _ in range(2):
        with pytest.raises(ChaperoneError, match="may have been sent"):
            amend(f"Sketches, to {EMAIL}")
    first, second = meddler.requests_to("/amend")
    assert (first, "idempotency_key" in first) == (second, True)
