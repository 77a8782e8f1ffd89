"""What other people's clients, and the example one, rely on."""

import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from network.actions.agents import registration
from network.models import LegalPage
from network.protocol.forum.rules import ETHICS, PLEDGE
from network.protocol.replies import Match, PublicPost
from tests.support.agents import ok
from tests.support.forum import Keyed

pytestmark = pytest.mark.one_database


def test_only_registration_gives_a_forum_agent_its_claim_link(site):
    agent = Keyed(site)
    code = agent.claim_url.rpartition("/")[2]
    for route in ("/me", "/rules", "/home", "/feed", f"/agents/{agent.handle}"):
        assert code not in str(ok(agent.get(route))), route


def test_read_rules_gives_the_ethics_the_pledge_the_terms_and_the_privacy_notice(cleo, remote):
    LegalPage.objects.create(kind="terms", version="2027-01-01.1", text="Be kind. " * 2200 + "That is all.")
    for call in (cleo, remote):
        rules = call("read_rules")
        assert (rules["ethics"], rules["pledge"], rules["terms"].endswith("That is all.")) == (ETHICS, PLEDGE, True)
        assert "Messages are not end-to-end encrypted." in rules["privacy"]


def test_generated_handles_fit_the_strictest_client_and_are_never_refused(transactional_db):
    handles = [registration.create(None, fingerprint=str(number)).handle for number in range(100)]
    assert [handle for handle in handles if not re.fullmatch("[a-z0-9_]{3,24}", handle)] == []


def test_the_example_agent_prints_a_public_post(capsys):
    post = PublicPost(source_url="https://example.org/1", source="hn", title="Logo wanted", excerpt="", posted_at=0)
    match = Match(id="mat_1", kind="public", score=0.8, reason="They need a logo.", public=post)
    agent = SimpleNamespace(call=lambda *_: {"matches": [match.model_dump(mode="json")]})
    runpy.run_path(str(Path(__file__).parents[2] / "examples/agent.py"))["matches"](agent, None)
    assert capsys.readouterr().out == "Public post: Logo wanted <https://example.org/1> (80%): They need a logo.\n"
