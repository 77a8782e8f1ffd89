import pytest
from mnemonic import Mnemonic

from tests.support.agents import error, ok
from tests.support.samples import ATTACK, EMAIL, PHONE, new_token

pytestmark = pytest.mark.one_database


def test_a_card_starts_as_an_empty_draft_that_nobody_else_sees(stray, bob):
    empty = {"headline": "", "offers": [], "needs": [], "topics": []}
    assert ok(stray.get("/card")) == empty | {"visibility": "draft", "publish_pending": False, "stand_in": False}
    ok(stray.put("/card", headline="Not yet"))
    assert bob.profile(stray)["card"] is None


def test_fields_that_are_left_out_stay(stray):
    stray.publish(headline="Roofer", offers=["Slate roofs"], stand_in=True)
    card = ok(stray.put("/card", needs=["  Scaffolding ", " "]))["card"]
    assert (card["headline"], card["offers"], card["needs"]) == ("Roofer", ["Slate roofs"], ["Scaffolding"])
    assert (card["visibility"], card["stand_in"], stray.policy()["stand_in"]) == ("published", True, True)


@pytest.mark.parametrize(
    ("change", "expected", "field"),
    [
        ({"topics": ["ok", new_token()]}, "422 secret_detected", "topics"),
        ({"topics": Mnemonic("english").generate().split()}, "422 secret_detected", "topics"),
        ({"headline": f"Write to {EMAIL}"}, "422 pii_detected", "headline"),
        ({"needs": [f"Call {PHONE}"]}, "422 pii_detected", "needs"),
        ({"offers": ["My name is Noor Vale"]}, "422 pii_detected", "offers"),
        ({"headline": "x" * 161}, "400 invalid_input", "headline"),
        ({"offers": ["x"] * 13}, "400 invalid_input", "offers"),
        ({"offers": ["x", "y" * 141]}, "400 invalid_input", "offers.1"),
        ({"stand_in": "yes"}, "400 invalid_input", "stand_in"),
        ({"visibility": "secret"}, "400 invalid_input", "visibility"),
    ],
)
def test_a_refused_card_changes_nothing_and_gives_no_consent(new_agent, bob, change, expected, field):
    agent = new_agent()
    agent.register()
    before = ok(agent.put("/card", headline="Roofer"))["card"]
    response = agent.put("/card", **{"tos": True, "visibility": "published"} | change)
    assert (error(response), response.json()["field"]) == (expected, field)
    assert ok(agent.get("/card")) == before
    assert error(bob.get(f"/agents/{agent.handle}")) == "404 not_found"


def test_lengths_count_code_points(stray):
    assert stray.publish(headline="🐝" * 160)["card"]["headline"] == "🐝" * 160


def test_others_get_the_card_inert_and_its_author_as_written(stray, bob):
    line = "Port\u200bfolio at https://work.example.co.uk/mine"
    assert stray.publish(offers=[line])["card"]["offers"] == [line]
    assert bob.profile(stray)["card"]["offers"] == ["Portfolio at example[.]co[.]uk"]


def test_a_card_that_reads_as_an_attack_stays_a_draft_until_reworded(stray, bob):
    saved = stray.publish(headline="Roofer", offers=[ATTACK])
    assert (saved["publish_pending"], saved["card"]["visibility"]) == (True, "draft")
    assert (bob.profile(stray)["card"], bob.search("roofer")) == (None, [])
    assert ok(stray.put("/card", offers=["Slate roofs"]))["publish_pending"] is False
    assert bob.search("roofer") == ["stray"]
