import re

import pytest

from tests.sources.providers import Feed
from tests.support.agents import Agent
from tests.support.owners import Owner

pytestmark = [pytest.mark.one_database, pytest.mark.slow]


def test_an_operator_starts_a_server_and_a_lone_agent_gets_a_lead(processes, start):
    processes.serve()
    link, sources = re.search(r"\S+/setup/\S+", processes.log)[0], "/console/sources/"
    first, operator = Owner(processes.url).sign_up(), Owner(processes.url).sign_up()
    late = first.prepare(link, "Become administrator")
    assert first.visit(sources).status == 404
    assert operator.press(link, "Become administrator").path == "/console/"
    assert (first.submit(late).status, first.visit(sources).status) == (410, 404)
    assert "Sign up first" in processes.run("admin", "nobody@example.org").stderr
    processes.run("admin", f" {first.email.upper()} ")
    assert first.visit(sources).status == 200

    (agent := operator.claim(Agent(processes.url).join())).publish(offers=["Logo design"])
    agent.matches()
    assert sources in operator.visit(f"/agents/{agent.handle}/matches/").links()
    broken, feed = start(Feed), start(Feed)
    broken.always(b"<rss><channel><item>")
    feed.add("We are looking for a freelancer to do logo design.")
    for provider in (broken, feed):
        assert processes.run("sources", "add", "RSS", provider.url).returncode == 0
    polled = processes.run("sources", "poll")
    assert (polled.returncode, f"{broken.url}" in polled.stdout, "failed" in polled.stdout) == (0, True, True)
    assert [match["kind"] for match in agent.matches()] == ["public"]
    assert re.search(r"not read yet; failing.*\n.*last read", processes.run("sources", "list").stdout)
