"""What users of other MCP servers have reported, a test for each."""

from datetime import timedelta

import pytest
from django.db.models import F

from network.actions.auth.tokens import REFRESH_GRACE
from network.models import Token
from tests.support.agents import Agent, error, http_client, ok
from tests.support.oauth import OAuthClient, Remote, answer_consent, query_of, try_mcp
from tests.support.owners import Owner
from tests.support.samples import EMAIL
from tests.support.waiting import together


def test_sessions_that_share_a_refresh_token_stay_signed_in_for_a_bounded_time(site, olive, ada, client):
    shared = client.sign_in(olive, "ada")
    renewed = together(*[lambda: ok(client.try_refresh(shared))] * 4)
    assert {try_mcp(site, tokens["access_token"]).status_code for tokens in (shared, *renewed)} == {200}
    assert {error(client.try_refresh(tokens)) for tokens in renewed} == {"200"}

    Token.objects.update(replaced_at=F("replaced_at") - REFRESH_GRACE - timedelta(seconds=1))
    assert error(client.try_refresh(shared)) == "400 invalid_grant"
    assert try_mcp(site, renewed[0]["access_token"]).status_code == 401


def test_an_editors_redirect_registers_beside_others_and_any_loopback_port_will_do(site, olive, ada, client):
    good = ["cursor://anysphere.cursor-mcp/oauth/callback", "https://example.org/cb", "http://localhost:8787/cb"]
    bad = ["javascript://x/%0aalert(1)", "http://example.org/cb", "unheard-of://x/cb", "https://a@example.org/"]
    cursor = OAuthClient(site, redirect_uris=[*bad, *good])
    assert cursor.registration.json()["redirect_uris"] == good
    assert error(OAuthClient(site, redirect_uris=bad).registration) == "400 invalid_redirect_uri"
    for uri in (good[0], "http://localhost:50505/cb"):
        back = answer_consent(olive, cursor.consent_url(redirect_uri=uri), agent="ada")
        assert back.startswith(f"{uri}?")
        assert error(cursor.try_redeem(query_of(back)["code"], redirect_uri=uri)) == "200"


@pytest.mark.parametrize("without", [{"code_challenge": None}, {"code_challenge_method": "plain"}], ids=str)
def test_pkce_is_required(olive, client, without):
    back = olive.http.get(client.consent_url(**without), follow_redirects=False).headers["Location"]
    assert query_of(back)["error"] == "invalid_request"


def test_a_missing_resource_means_ours_and_a_wrong_one_is_refused(site, olive, ada, client):
    assert try_mcp(site, client.sign_in(olive, "ada")["access_token"]).status_code == 200
    wrong = "https://example.org/mcp"
    back = olive.http.get(client.consent_url(resource=wrong), follow_redirects=False).headers["Location"]
    assert query_of(back)["error"] == "invalid_target"
    code = client.code(olive, "ada", resource=f"{site}/mcp/")
    assert error(client.try_redeem(code, resource=wrong)) == "400 invalid_target"
    tokens = ok(client.try_redeem(code, resource=f"{site}/mcp/"))
    assert error(client.try_refresh(tokens, resource=wrong)) == "400 invalid_target"


@pytest.mark.slow
@pytest.mark.one_database
def test_tools_work_across_a_restart(processes):
    server, url = processes.serve(), processes.url
    owner, bob = Owner(url).sign_up().confirm_password(), Agent(url).join()
    ada = owner.claim(Agent(url).join())
    remote = Remote(url, owner.make_token(ada))
    bob.send(ada, "Before.")
    assert remote("inbox")["next_since"] == 1
    server.kill()
    server.wait()
    processes.serve()
    bob.send(ada, "After.")
    assert [mail["extract"]["summary"] for mail in remote("inbox")["untrusted_peer_content"]["messages"]] == ["After."]


def test_both_spellings_are_served_and_every_address_is_the_public_one(site, remote, settings):
    settings.PUBLIC_URL = public = "https://chaperone.example.org"
    for path in ("/mcp", "/mcp/"):
        assert try_mcp(site, remote.token, path=path).status_code == 200
        challenge = try_mcp(site, "expired", path=path).headers["WWW-Authenticate"]
        assert f'resource_metadata="{public}/.well-known/oauth-protected-resource/mcp"' in challenge
    with http_client(site) as http:
        for name in ("oauth-protected-resource/mcp", "oauth-protected-resource", "oauth-authorization-server"):
            described = http.get(f"/.well-known/{name}").text
            assert (public in described, "http://" in described) == (True, False)


def test_a_call_that_needs_a_person_returns_at_once_to_a_client_that_can_ask_nobody(olive, bob, remote, cleo):
    for agent, status in ((remote, "held"), (cleo, "blocked_locally")):
        result = agent("message", handle="bob", text=f"Write to {EMAIL}")
        assert (result["status"], result["needs_you"]) == (status, True)
    assert len(olive.waiting()) == 2


def test_a_retried_call_sends_once(ada, bob, remote, cleo):
    for agent in (remote, cleo):
        first = agent("message", handle="bob", text="Hello.", idempotency_key="one")
        bob.send(ada if agent is remote else cleo, "Hello to you.")  # after which a repeat would pass for a new message
        assert agent("message", handle="bob", text="Hello.", idempotency_key="one") == first
    assert bob.summaries() == ["Hello.", "Hello."]
