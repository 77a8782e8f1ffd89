import csv
import io
from datetime import timedelta

import pytest
from django.db.models import F

from network.models import ExternalPost, Match
from tests.matching.test_posts import WANTED, add, leads, poll
from tests.sources.providers import Mastodon
from tests.support.agents import ok
from tests.support.samples import new_token

pytestmark = pytest.mark.one_database

PAGE = "/agents/ada/matches/"


def shown(owner, query=""):
    return [
        row.select_one("strong").get_text()[:9] for row in owner.visit(PAGE + query).main.select("#match-rows .row")
    ]


@pytest.fixture
def board(start, ada):
    ada.publish(offers=["Logo design"])
    add(provider := start(Mastodon))
    provider.add(WANTED)
    poll()
    return provider


def test_a_lead_goes_from_saved_to_won_and_outlasts_the_other_card(pair, olive, ada, bob):
    ada.matches()
    for button, state in (("Save", "saved"), ("Mark contacted", "contacted"), ("Mark won", "won")):
        olive.press(PAGE, button)
        assert (shown(olive, f"?state={state}"), shown(olive, "?state=new")) == (["bob"], [])
    ok(bob.put("/card", visibility="draft"))
    assert (ada.matched(), shown(olive), shown(olive, "?state=won")) == ([], [], ["bob"])
    assert "Oak" not in olive.visit(f"{PAGE}?state=won").text


def test_a_dismissal_is_for_good_and_for_one_side(pair, olive, ada, bob):
    ada.matches()
    olive.press(PAGE, "Dismiss")
    for change in ({"visibility": "draft"}, {"visibility": "published", "offers": ["Staircase repair"]}):
        ok(bob.put("/card", **change))
        assert ada.matched() == []
    assert bob.matched() == ["ada"]
    olive.press(f"{PAGE}?state=dismissed", "Reopen")
    assert ada.matched() == ["bob"]


@pytest.mark.parametrize(("reason", "lowers"), [("wrong_work", True), ("only_this", False)])
def test_a_reason_lowers_leads_like_it_now_and_later(method, olive, ada, new_agent, reason, lowers):
    ada.publish(offers=["Logo design", "Tax returns"])
    for handle, need in (("first", "Logo design"), ("alike", "Logo design"), ("unlike", "Tax returns")):
        new_agent(handle).join().publish(needs=[need])
    before = {match["agent"]["handle"]: match for match in ada.matches()}
    olive.press(PAGE, "Dismiss", match=before["first"]["id"], reason=reason)
    new_agent("later").join().publish(needs=["Logo design"])
    after = {match["agent"]["handle"]: match["score"] for match in ada.matches()}
    assert after["unlike"] == before["unlike"]["score"]
    assert [after[handle] < before["alike"]["score"] - 0.1 for handle in ("alike", "later")] == [lowers, lowers]


def test_a_dismissed_post_stays_so_when_it_is_posted_again(board, olive, ada):
    olive.press(PAGE, "Dismiss")
    board.add(WANTED.upper())
    assert (poll(), leads(ada)) == ([0], [])


def test_filters_by_kind_and_age(board, olive, ada, bob):
    bob.publish(needs=["Logo design"])
    ada.matches()
    assert [shown(olive, query) for query in ("?kind=agent", "?kind=public")] == [["bob"], [WANTED[:9]]]
    ExternalPost.objects.update(posted_at=F("posted_at") - timedelta(days=8))
    assert (shown(olive, "?days=7"), len(shown(olive, "?days=30")), shown(olive, "?days=x")) == (["bob"], 2, [])


def test_a_follow_up_reaches_the_agent_once_as_a_notice(pair, olive, ada):
    (match,) = ada.matches()
    assert olive.press(PAGE, "Ask my agent to follow up", note=new_token()).status == 422
    form = olive.prepare(PAGE, "Ask my agent to follow up", note="Ask about June.")
    for _ in range(2):
        olive.submit(form)
    assert ada.notices() == [(match["id"], "follow_up")]
    assert all(part in ada.inbox()[0]["extract"]["summary"] for part in ("bob", "Ask about June."))


def test_a_follow_up_on_a_post_quotes_none_of_it_and_asks_only_for_a_draft(board, olive, ada):
    olive.press(PAGE, "Ask my agent to follow up")
    summary = ada.inbox()[0]["extract"]["summary"]
    assert ("bakery" in summary, "Do not send it" in summary) == (False, True)


def test_it_warns_when_another_of_the_owners_agents_is_in_touch(board, olive, ada, bob, stray, teammate):
    bob.publish(needs=["Logo design"])
    olive.claim(stray).publish(offers=["Logo design"])
    stray.matches()
    assert "Already in touch" not in olive.visit(PAGE).text
    stray.send(bob, "Hello.")
    olive.press("/agents/stray/matches/?kind=public", "Mark contacted")
    assert olive.visit(PAGE).text.count("Already in touch: stray") == 2
    assert "stray" not in teammate("viewer").visit(PAGE).text


def test_the_csv_follows_the_filters_and_holds_no_formula(board, olive, ada, bob):
    bob.publish(needs=["=Logo design"])
    ada.matches()
    (row,) = csv.DictReader(io.StringIO(olive.http.get(f"{PAGE}?kind=agent&format=csv").content.decode("utf-8-sig")))
    assert (row["handle"], row["their_line"]) == ("bob", "'=Logo design")


def test_only_those_who_decide_review_and_only_their_own(pair, olive, pat, ada, teammate):
    ada.matches()
    form = olive.prepare(PAGE, "Dismiss")
    assert (teammate("viewer").forge(form).status, pat.forge(form).status) == (403, 404)
    assert "has gone" in pat.press("/agents/bob/matches/", "Dismiss", match=form.data["match"]).text
    assert not Match.objects.filter(state="dismissed").exists()
