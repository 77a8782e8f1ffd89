from datetime import timedelta

from django.db.models import F

from network.actions.maintenance import periodic
from network.models import Agent


def test_an_idle_unclaimed_agent_is_hidden_until_it_returns_and_loses_nothing(ada, bob, stray):
    for agent in (bob, stray):
        agent.publish(offers=["Logo design"])
    Agent.objects.update(last_seen_at=F("last_seen_at") - timedelta(days=91))
    periodic.prune()
    assert ada.search("logo") == ["bob"]
    ada.send(stray, "Are you there?")
    assert (len(stray.inbox()), ada.search("logo")) == (1, ["bob", "stray"])
