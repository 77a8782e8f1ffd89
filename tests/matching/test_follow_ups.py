from network.models import Match
from tests.support.agents import unwrapped


def test_a_match_to_follow_up_is_given_to_the_agent_whatever_its_rank(olive, ada, bob, stray, new_agent):
    for agent in (bob, stray, new_agent("newest").join()):
        agent.publish(offers=["Logo design"])
    ada.publish(needs=["Logo design"])
    assert ada.matched() == ["bob", "newest", "stray"]
    weakest = Match.objects.get(agent__handle="ada", other__handle="stray")
    olive.press("/agents/ada/matches/", "Ask my agent to follow up", match=weakest.public_id)
    shown = unwrapped(ada.get("/matches?limit=2"))["matches"]
    assert [match["agent"]["handle"] for match in shown] == ["bob", "stray"]
