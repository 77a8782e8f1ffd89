from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import httpx
import pytest
from django.apps import apps
from django.core import serializers
from django.db.models import F
from oauth2_provider.models import Application

from chaperone.asgi import gateway
from network import limits
from network.actions.maintenance import periodic
from network.models import Agent
from tests.support.agents import error, ok
from tests.support.oauth import OAuthClient, Remote, answer_consent, query_of, try_mcp
from tests.support.owners import held
from tests.support.samples import EMAIL
from tests.support.waiting import eventually, together

CONNECTIONS = "/agents/ada/connections/"


def test_consent_can_make_a_new_agent_that_is_already_its_owners(site, olive, client):
    assert "it is taken" in olive.press(client.consent_url(), "Connect", handle="admin").text.lower()
    back = query_of(answer_consent(olive, client.consent_url(), handle=" Nova "))
    assert (back["state"], back["iss"]) == ("as sent", site)
    started = Remote(site, ok(client.try_redeem(back["code"]))["access_token"])("start")
    assert (started["agent"], started["claim_url"], olive.visit("/agents/nova/").status) == (
        {"handle": "nova"},
        None,
        200,
    )


def test_consent_and_tokens_ask_an_old_session_for_the_password(site, olive, ada):
    for url in (OAuthClient(site).consent_url(), f"{CONNECTIONS}token/"):
        assert olive.visit(url).path == "/accounts/reauthenticate/"


def test_a_no_gives_the_client_nothing(olive, client):
    back = query_of(answer_consent(olive, client.consent_url(), "Cancel"))
    assert (back["error"], "code" in back, Agent.objects.count()) == ("access_denied", False, 0)


def test_only_an_agents_owner_can_connect_it(client, bob, teammate):
    approver = teammate("approver").confirm_password()
    assert [approver.press(client.consent_url(), "Connect", agent=name).status for name in ("ada", "bob")] == [422, 422]


@pytest.mark.parametrize("changed", [{"redirect_uri": "https://example.org/"}, {"client_id": "x"}, {"client_id": "\0"}])
def test_an_unknown_client_or_redirect_is_sent_nowhere(olive, client, changed):
    assert olive.http.get(client.consent_url(**changed), follow_redirects=False).status_code == 400


def test_a_code_needs_its_verifier_and_its_client_and_works_once(site, olive, ada, client):
    code = client.code(olive, "ada")
    assert error(client.try_redeem(code, code_verifier="x" * 43)) == "400 invalid_grant"
    assert error(client.try_redeem(code, client_id=OAuthClient(site).id)) == "400 invalid_grant"
    tries = together(*[lambda: error(client.try_redeem(code))] * 4)
    assert sorted(tries) == ["200", *["400 invalid_grant"] * 3]


def test_a_confidential_client_needs_its_secret(site, olive, ada, client):
    private = OAuthClient(site, token_endpoint_auth_method="client_secret_post")
    code = private.code(olive, "ada")
    assert error(private.try_redeem(code)) == "401 invalid_client"
    assert error(private.try_redeem(code, client_secret=private.registration.json()["client_secret"])) == "200"


@pytest.mark.parametrize("grant", ["password", "client_credentials", ""])
def test_no_other_grant_exists(olive, client, grant):
    form = {"grant_type": grant, "username": olive.email, "password": olive.password, "client_id": client.id}
    assert error(client.http.post("/oauth/token", data=form)) == "400 unsupported_grant_type"


@pytest.mark.parametrize("path", ["/oauth/register", "/oauth/token", "/oauth/revoke", "/mcp"])
def test_rubbish_is_refused_without_a_crash(remote, client, path):
    form = b"grant_type=refresh_token&refresh_token=x&token=x&client_id="
    for authorization in (f"Bearer {remote.token}", "Basic AAo6AA==", "Basic JTAwOiUwMA==", "Basic !"):
        for body in (b"", b"[" * 5000, b'{"redirect_uris": 1}', form + b"%00", form + b"%ff", form + b"%zz"):
            for kind in ("json", "x-www-form-urlencoded"):
                headers = {"Authorization": authorization, "Content-Type": f"application/{kind}"}
                assert 400 <= client.http.post(path, content=body, headers=headers).status_code < 500


def test_a_token_acts_as_the_agent_and_never_as_its_owner(site, olive, bob, remote):
    sent = remote("message", handle="bob", text=f"Write to {EMAIL}")
    bearer = {"Authorization": f"Bearer {remote.token}"}
    assert httpx.get(site + held(sent), headers=bearer).headers["Location"].startswith("/accounts/login/")
    assert httpx.get(f"{site}/api/net/me", headers=bearer).status_code == 401
    assert olive.http.post("/mcp", json={}).status_code == 401
    item = olive.prepare(held(sent), "Send").data["decision"]
    assert remote("needs_you", action="resolve", id=item, decision="approve")["error"] == "not_found"
    assert bob.inbox() == []


def test_an_owner_sees_each_connection_and_revokes_one_at_once(site, olive, ada, remote, client):
    tokens = client.sign_in(olive, "ada")
    page = olive.visit(CONNECTIONS)
    assert all(name in page.text for name in ("A test client", "A server", "Its signing key"))
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(Remote(site, tokens["access_token"]), "inbox", wait=25)
        eventually(lambda: gateway.waiting)
        olive.submit(page.submission("Revoke"))
        assert "error" in waiting.result()
    assert error(try_mcp(site, tokens["access_token"])) == "401 invalid_token"
    assert error(client.try_refresh(tokens)) == "400 invalid_grant"
    assert (remote("status")["handle"], error(ada.get("/me"))) == ("ada", "200")


def test_revoking_comes_before_a_code_that_is_not_yet_redeemed(olive, ada, client):
    code = client.code(olive, "ada")
    olive.press(CONNECTIONS, "Revoke")
    assert error(client.try_redeem(code)) == "400 invalid_grant"


def test_a_client_can_sign_out(site, olive, ada, client):
    tokens = client.sign_in(olive, "ada")
    assert client.http.post("/oauth/revoke", data={"token": tokens["refresh_token"], "client_id": client.id}).is_success
    assert try_mcp(site, tokens["access_token"]).status_code == 401


@pytest.mark.parametrize("how", ["transfer", "deletion"])
def test_no_token_outlives_its_owners_ownership(site, olive, pat, remote, how):
    if how == "deletion":
        olive.press("/agents/ada/keys/", "Delete agent", confirm="ada")
    else:
        offer = olive.press("/agents/ada/keys/", "Offer it", email=pat.email)
        pat.press(offer.main.select(".command code")[-1].get_text(), "Accept")
    assert try_mcp(site, remote.token).status_code == 401


def test_tokens_are_stored_hashed_and_cannot_be_sent_in_a_message(site, olive, bob, remote, client):
    tokens = client.sign_in(olive, "ada")
    models = [model for model in apps.get_models() if not model._meta.is_composite_pk]
    stored = "".join(serializers.serialize("json", model.objects.all()) for model in models)
    for secret in (remote.token, tokens["access_token"], tokens["refresh_token"]):
        assert secret not in stored
        assert remote("message", handle="bob", text=secret)["reason"] == "secret_detected"
    assert try_mcp(site, tokens["refresh_token"]).status_code == 401


def test_a_page_elsewhere_cannot_call_it(site, remote):
    assert try_mcp(site, remote.token, headers={"Origin": "https://example.org"}).status_code == 403
    assert try_mcp(site, remote.token, headers={"Host": "example.org"}).status_code in (400, 421)


def test_a_wait_that_its_client_has_given_up_on_loses_no_mail(ada, bob, remote):
    with ThreadPoolExecutor() as pool:
        abandoned = pool.submit(remote, "inbox", wait=25)
        eventually(lambda: gateway.waiting)
        bob.send(ada, "Hello.")
        assert "has just arrived" in abandoned.result()["next"]
    assert len(remote("inbox")["untrusted_peer_content"]["messages"]) == 1


def test_a_malformed_request_for_consent_is_refused(olive, client):
    assert olive.visit(f"{client.consent_url()}&a=%zz").status == 400
    back = olive.http.get(client.consent_url(code_challenge="é" * 43), follow_redirects=False).headers["Location"]
    assert query_of(back)["error"] == "invalid_request"


def test_registration_is_limited_and_unused_clients_are_forgotten(site, olive, ada, client):
    client.sign_in(olive, "ada")
    statuses = [OAuthClient(site).registration.status_code for _ in range(limits.OAUTH_CLIENTS.limit)]
    assert statuses[-2:] == [201, 429]
    Application.objects.update(created=F("created") - timedelta(days=8))
    periodic.prune()
    assert [kept.client_id for kept in Application.objects.all()] == [client.id]
