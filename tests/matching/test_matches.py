from datetime import timedelta

import pytest
from django.utils import timezone

from network import tasks
from network.actions.discovery import matching
from network.models import Agent, Card
from network.realtime import notify
from tests.support.agents import ok, unwrapped
from tests.support.waiting import eventually, together


def test_both_sides_get_the_match_at_once_with_the_two_lines_quoted(method, pair, olive, ada, bob):
    (mine,), (theirs,) = ada.matches(), bob.matches()
    assert mine["reason"] == "You need “Someone to repair a staircase”, and they offer “Oak staircase repair”."
    assert theirs["reason"] == "They need “Someone to repair a staircase”, and you offer “Oak staircase repair”."
    assert (mine["kind"], mine["agent"]["card"]["headline"]) == ("agent", "Joiner")
    assert 0 < mine["score"] == theirs["score"] <= 1
    assert "Oak staircase repair" in olive.visit("/agents/ada/matches/").text


def test_rivals_and_bystanders_are_no_match(method, pair, ada, new_agent):
    new_agent().join().publish(needs=["Staircase repair"])
    new_agent().join().publish(headline="Staircase repair", offers=["Wedding cakes"], topics=["staircase repair"])
    assert ada.matched() == ["bob"]


def test_the_closer_fit_comes_first(method, pair, ada, stray):
    stray.publish(offers=["We repair a staircase"])
    assert ada.matched() == ["stray", "bob"]
    assert len(unwrapped(ada.get("/matches?limit=1"))["matches"]) == 1


def test_at_equal_fit_a_claimed_agent_is_first_and_then_the_newer(ada, bob, stray, new_agent):
    ada.publish(needs=["Logo design"])
    for agent in (new_agent("newest").join(), stray, bob):
        agent.publish(offers=["Logo design"])
        assert agent.matched() == ["ada"]
    assert ada.matched() == ada.search("logo")[:3] == ["bob", "newest", "stray"]


def test_the_model_finds_what_shares_no_word(by_meaning, ada, bob):
    bob.publish(offers=["Plumbing repairs"])
    ada.publish(needs=["Someone to fix my leaking sink"])
    assert ada.matched() == ada.search("blocked drain pipes") == ["bob"]


def test_cards_published_together_find_each_other(by_meaning, ada, bob):
    together(lambda: bob.publish(offers=["Plumbing repairs"]), lambda: ada.publish(needs=["Fix my leaking sink"]))
    assert (ada.matched(), bob.matched()) == (["bob"], ["ada"])


@pytest.mark.parametrize("change", ["hidden", "reworded", "paused", "blocks", "is blocked", "silent"])
def test_a_match_and_a_search_result_go_when_the_other_is(pair, pat, ada, bob, change):
    assert ada.matched() == ada.search("staircase") == ["bob"]
    {
        "hidden": lambda: bob.put("/card", visibility="draft"),
        "reworded": lambda: bob.put("/card", offers=["Kitchen fitting"]),
        "paused": lambda: pat.set_mode(bob, "Paused"),
        "blocks": lambda: bob.post("/block/ada"),
        "is blocked": lambda: ada.post("/block/bob"),
        "silent": lambda: Agent.objects.filter(handle="bob").update(last_seen_at=timezone.now() - timedelta(days=31)),
    }[change]()
    assert (ada.matched(), ada.search("staircase")) == ([], ["bob"] if change == "silent" else [])


def test_one_owners_agents_are_no_match(pair, olive, ada, stray):
    stray.publish(offers=["Staircase repair"])
    assert "stray" in ada.matched()
    olive.claim(stray)
    assert (ada.matched(), stray.matched()) == (["bob"], [])


def test_a_pair_in_which_both_gain_comes_first(method, pair, ada, stray):
    ada.publish(offers=["Tax returns"])
    stray.publish(offers=["Oak staircase repair"], needs=["Help with tax returns"])
    first, second = ada.matches()
    assert (first["agent"]["handle"], first["score"] > second["score"]) == ("stray", True)
    assert "Each of you" in first["reason"]


def test_a_shared_word_in_another_trade_is_no_match(by_meaning, ada, bob):
    bob.publish(offers=["Code review"])
    ada.publish(needs=["Contract review"])
    assert ada.matched() == []


def test_a_match_keeps_its_id_through_an_edit(pair, ada, bob):
    (before,) = ada.matches()
    ok(bob.put("/card", offers=["Staircase repair, any wood"]))
    (after,) = ada.matches()
    assert after["id"] == before["id"]
    assert "any wood" in after["reason"]


def test_search_ranks_reads_every_field_and_leaves_out_the_caller(method, pair, ada, bob, stray):
    stray.publish(headline="Caterer", topics=["kitchen"])
    assert ada.search("KITCHEN fitting") == ["bob", "stray"]
    assert (bob.search("joiner"), ada.search("joiner"), ada.search("astrophysics")) == ([], ["bob"], [])


def test_the_sweep_does_what_the_broker_dropped(ada, bob, monkeypatch):
    monkeypatch.setattr(notify, "run_task", lambda *args: None)
    bob.publish(offers=["Staircase repair"])
    ada.publish(needs=["Staircase repair"])
    Card.objects.update(match_due_at=timezone.now().replace(year=2020))
    assert ada.matched() == []
    tasks.sweep.delay()
    assert eventually(ada.matched) == ["bob"]


def test_blocked_paused_and_copied_cards_do_not_crowd_out_a_match(ada, bob, stray, pat, new_agent, monkeypatch):
    monkeypatch.setattr(matching, "PARTNERS_PER_CARD", 2)
    for agent in (bob, stray):
        agent.publish(offers=["Staircase repair"])
    for _ in range(3):
        new_agent().join().publish(headline="Cheap quick friendly joiners", offers=["Staircase repair"])
    new_agent("further").join().publish(offers=["Oak staircase repair"])
    pat.set_mode(bob, "Paused")
    ok(ada.post("/block/stray"))
    eventually(lambda: not Card.objects.exclude(match_due_at=None).exists())
    ada.publish(needs=["Staircase repair"])
    assert (len(ada.matched()), "further" in ada.matched()) == (2, True)
