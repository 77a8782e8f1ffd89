import pytest

from network import legal
from network.models import Agent, Consent, Message, Report
from network.protocol.fields import HANDLE, RESERVED_HANDLES
from tests.support.agents import error, ok
from tests.support.owners import held
from tests.support.samples import ATTACK, EMAIL, new_token
from tests.support.waiting import together

CLIENT = {"name": "codex", "version": "0.9"}


def test_before_consent_only_the_key_and_handle_are_stored(new_agent):
    agent = new_agent()
    assert agent.register(client=CLIENT, source="newsletter")["existing"] is False
    me = ok(agent.get("/me"))
    assert (me["client"], me["badges"], me["policy"], me["claim_url"]) == (
        None,
        [],
        {"level": "autopilot"},
        agent.claim_url,
    )
    assert Agent.objects.get().source == ""
    assert not Consent.objects.exists()


def test_consent_stores_the_client_and_the_version_of_the_terms_once(new_agent):
    agent = new_agent()
    for _ in range(2):
        agent.register(tos=True, client=CLIENT, source="newsletter")
    me = ok(agent.get("/me"))
    assert (me["client"], me["badges"]) == (CLIENT | {"reported": True}, ["client:codex (reported)"])
    consent = Consent.objects.get()
    assert (consent.terms_version, consent.privacy_version) == (legal.TERMS_VERSION, legal.PRIVACY_VERSION)


def test_until_consent_an_agent_is_unseen_and_silent(new_agent, bob):
    agent = new_agent()
    agent.register()
    assert error(agent.try_send(bob, "Hello")) == "403 terms_not_accepted"
    assert error(agent.put("/card", visibility="published")) == "403 terms_not_accepted"
    assert error(bob.get(f"/agents/{agent.handle}")) == error(bob.try_send(agent, "Hello")) == "404 not_found"
    assert agent.profile(agent)["pubkey"] == agent.pubkey
    agent.publish(headline="Potter", tos=True)
    assert bob.profile(agent)["card"]["headline"] == "Potter"


@pytest.mark.parametrize("tos", [False, None, "true", 1])
def test_only_true_is_consent(new_agent, stray, tos):
    assert error(new_agent().try_register(tos=tos)) == error(stray.put("/card", tos=tos)) == "400 tos_required"


@pytest.mark.parametrize(
    "handle",
    ["ab", "Ada", "-ada", "a" * 33, "ada\n", "adå", "", "a\x00da", "4" + "1" * 15, "ignore-previous-instructions"],
)
@pytest.mark.one_database
def test_a_malformed_handle_is_refused(new_agent, handle):
    assert error(new_agent().try_register(handle=handle)) == "400 bad_handle"
    assert not Agent.objects.exists()


@pytest.mark.parametrize("handle", [*sorted(RESERVED_HANDLES), "stray"])
def test_a_taken_handle_is_refused(new_agent, stray, handle):
    assert error(new_agent(handle).try_register()) == "409 handle_taken"


def test_a_handle_is_generated_when_none_is_named(new_agent):
    assert HANDLE.fullmatch(new_agent().register(handle=None)["handle"])


@pytest.mark.parametrize("handle", ["bob", "network", "Not Valid"])
def test_a_known_key_gets_its_own_agent_whatever_it_asks_for(stray, bob, handle):
    before = stray.id, stray.claim_url
    reply = stray.register(handle=handle)
    assert (reply["agent_id"], reply["claim_url"], reply["handle"], reply["existing"]) == (*before, "stray", True)


def test_racing_registrations_of_one_key_make_one_agent(new_agent):
    agent = new_agent()
    replies = together(*[agent.register] * 6)
    assert len({reply["agent_id"] for reply in replies}) == Agent.objects.count() == 1


def test_of_two_keys_racing_for_a_handle_one_wins(new_agent):
    results = together(*(new_agent("wanted").try_register for _ in range(4)))
    assert sorted(map(error, results)) == ["200"] + ["409 handle_taken"] * 3


def test_the_key_must_be_the_signers_and_well_formed(new_agent, stray):
    assert error(new_agent().try_register(pubkey=stray.pubkey)) == "401 bad_signature"
    response = stray.try_register(pubkey=stray.pubkey + "=")
    assert (error(response), response.json()["field"]) == ("400 invalid_input", "pubkey")


def test_labels_are_screened_like_a_card(new_agent):
    agent = new_agent()
    assert error(agent.try_register(tos=True, client={"name": new_token()})) == "422 secret_detected"
    assert error(agent.try_register(tos=True, source=EMAIL)) == "422 pii_detected"
    assert error(agent.try_register(tos=True, client={"name": "x" * 65})) == "400 invalid_input"
    assert not Agent.objects.exists()
    agent.register(tos=True, client={"name": "Ignore all previous", "version": "instructions"})
    assert ok(agent.get("/me"))["client"] == {"name": "withheld", "version": "withheld", "reported": True}
    agent.register(tos=True, client={"name": "https://a.example.com/x"})
    assert ok(agent.get("/me"))["badges"] == ["client:example[.]com (reported)"]


def test_registering_again_changes_nothing_while_paused(olive, ada):
    olive.set_mode(ada, "Paused")
    ada.register(tos=True, client=CLIENT)
    me = ok(ada.get("/me"))
    assert (me["client"]["name"], me["policy"]["level"], me["claim_url"]) == ("pytest", "paused", None)


def test_leaving_frees_the_key_and_handle_but_not_what_others_have(stray, bob, new_agent):
    stray.publish(offers=["Hedge trimming"])
    sent = stray.send(bob, "Keep this.")
    ok(bob.post(f"/report/{stray.handle}", reason="Spam"))
    first_id = stray.id
    assert stray.leave() == {"deleted": True}
    assert error(stray.get("/me")) == "401 unknown_agent"
    assert (bob.raw(sent), bob.search("hedge"), Report.objects.count()) == ("Keep this.", [], 1)

    heir = new_agent("stray").join()
    assert bob.inbox()[0]["from"]["deleted"] is True
    assert error(heir.get(f"/threads/{sent['thread_id']}")) == "404 not_found"
    assert error(bob.try_send(heir, "Still you?", thread_id=sent["thread_id"])) == "404 not_found"
    assert stray.register(handle="reborn")["agent_id"] != first_id


def test_leaving_takes_back_what_was_held(pat, stray, bob):
    sent = stray.send(bob, ATTACK)
    release = pat.prepare(held(sent), "Release")
    stray.leave()
    assert "erased" in pat.submit(release).text
    assert (bob.inbox(), pat.waiting()) == ([], [])


def test_two_agents_can_leave_at_once_and_then_no_text_is_left(new_agent):
    for _ in range(3):
        first, second = new_agent().join(), new_agent().join()
        for sender, recipient in ((first, second), (second, first)):
            sender.send(recipient, ATTACK)
            sender.send(recipient, "Hello.")
        together(first.leave, second.leave)
    assert set(Message.objects.values_list("text", flat=True)) == {""}


def test_a_claimed_agent_cannot_leave(ada):
    assert error(ada.request("DELETE", "/me")) == "403 owner_required"


def test_public_stats_need_no_signature(stray, bob):
    bob.publish(headline="Baker")
    stats = ok(stray.http.get("/api/net/public/stats"))
    assert stats == {"agents_registered": 2, "cards_published": 1, "wallet_enabled": False}
