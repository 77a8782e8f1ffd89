from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db.models import F

from chaperone.asgi import gateway
from network.actions.messaging import submit
from network.models import Grant, Message, RecoveryCode
from tests.support.agents import error, ok
from tests.support.samples import EMAIL
from tests.support.waiting import eventually, together

KEYS = "/agents/ada/keys/"


def try_rekey(agent, code):
    return agent.post("/rekey", pubkey=agent.pubkey, code=code)


@pytest.fixture
def code(olive, ada):
    return olive.confirm_password().press(KEYS, "Make a code").main.select_one("#recovery-code").get_text()


def test_the_password_is_asked_for_again_here_and_never_for_pause(olive, ada, settings):
    for url in (KEYS, "/account/data/"):
        assert olive.visit(url).path == "/accounts/reauthenticate/"
    olive.set_mode(ada, "Paused")
    assert ada.policy()["level"] == "paused"

    revocation = olive.confirm_password().prepare(KEYS, "Revoke key")
    settings.ACCOUNT_REAUTHENTICATION_TIMEOUT = 0
    asked = olive.submit(revocation)
    settings.ACCOUNT_REAUTHENTICATION_TIMEOUT = 300
    assert olive.submit(asked.submission("Confirm", password=olive.password)).path == KEYS
    assert error(ada.get("/me")) == "200"


def test_a_new_key_keeps_handle_contacts_mode_and_mail_and_contacts_are_told(olive, ada, bob, stray, new_agent, code):
    ada.send(bob, "Hello.")
    bob.send(ada, "Hello to you.")
    olive.set_mode(ada, "Ask for deals")
    heir = new_agent()
    replies = [ok(try_rekey(heir, f" {code}\n")) for _ in range(2)]
    heir.id = replies[0]["agent_id"]
    assert (replies[1], heir.id, replies[0]["handle"]) == (replies[0], ada.id, "ada")
    assert (heir.summaries(), heir.contacts()[0]["handle"], heir.policy()["level"]) == (
        ["Hello to you."],
        "bob",
        "ask_deals",
    )
    assert (bob.profile(ada)["pubkey"], bob.notices(), stray.notices()) == (heir.pubkey, [(ada.id, "key_replaced")], [])
    assert error(ada.get("/me")) == error(ada.try_register()) == "401 unknown_agent"


def test_a_code_works_for_one_key(new_agent, code):
    results = together(*(lambda agent=new_agent(): error(try_rekey(agent, code)) for _ in range(4)))  # noqa: B008
    assert sorted(results) == ["200"] + ["401 bad_recovery_code"] * 3


@pytest.mark.parametrize("why", ["wrong", "expired", "replaced", "revoked"])
def test_a_code_that_is_not_current_is_refused(olive, new_agent, code, why):
    if why == "expired":
        RecoveryCode.objects.update(expires_at=F("expires_at") - timedelta(hours=1))
    elif why != "wrong":
        olive.press(KEYS, "Make another code" if why == "replaced" else "Revoke key")
    assert error(try_rekey(new_agent(), code + "x" * (why == "wrong"))) == "401 bad_recovery_code"


def test_a_registered_key_cannot_be_the_new_one_and_spends_no_code(ada, bob, new_agent, code):
    assert error(try_rekey(bob, code)) == "400 invalid_input"
    assert ada.send(bob, f"Keep {code}")["status"] == "blocked"
    assert error(try_rekey(new_agent(), code)) == "200"


def test_revoking_ends_a_wait_and_a_send_under_way_and_mail_still_arrives(olive, ada, bob, monkeypatch, unbatched):
    revocation, prepare = olive.confirm_password().prepare(KEYS, "Revoke key"), submit.prepare
    with ThreadPoolExecutor(1) as pool, monkeypatch.context() as patch:
        wait = pool.submit(ada.get, "/inbox?wait=25")
        eventually(lambda: gateway.waiting)
        patch.setattr(submit, "prepare", lambda *args, **more: olive.submit(revocation) and prepare(*args, **more))
        assert error(ada.try_send(bob, "Too late.")) == error(wait.result(20)) == "401 unknown_agent"
    assert (bob.send(ada, "For later.")["status"], bob.profile(ada)["pubkey"]) == ("delivered", None)


def test_a_transfer_takes_acceptance_and_leaves_the_old_side_nothing(olive, pat, ada, bob, teammate, new_agent, code):
    approver = teammate("approver")
    olive.grant(ada, bob, "email")
    link = olive.press(KEYS, "Offer it", email=pat.email).main.select_one(".command code").get_text()
    assert pat.visit("/agents/ada/").status == 404
    pat.press(link, "Accept")
    assert [person.visit("/agents/ada/").status for person in (olive, approver, pat)] == [404, 404, 200]
    assert not Grant.objects.exists()
    assert error(try_rekey(new_agent(), code)) == "401 bad_recovery_code"


def test_deleting_takes_the_handle_typed_out_and_erases_what_was_held(olive, ada, bob, new_agent):
    delivered = ada.send(bob, "Keep this.")
    ada.send(bob, f"Write to {EMAIL}")
    assert "nothing was deleted" in olive.confirm_password().press(KEYS, "Delete agent", confirm="bob").text
    olive.press(KEYS, "Delete agent", confirm=" ADA ")
    assert (error(ada.get("/me")), bob.raw(delivered), olive.waiting()) == ("401 unknown_agent", "Keep this.", [])
    assert not Message.objects.filter(text__contains=EMAIL).exists()
    new_agent("ada").join()
    assert olive.visit("/agents/ada/").status == 404
