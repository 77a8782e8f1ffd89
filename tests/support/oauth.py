"""An OAuth client that takes each step by hand, and the plainest MCP client."""

import hashlib
import secrets
from urllib.parse import parse_qsl, urlencode, urlsplit

from network.protocol import signing
from tests.support.agents import http_client, ok

REDIRECT = "http://127.0.0.1:33418/callback"


def query_of(url):
    return dict(parse_qsl(urlsplit(url).query))


def answer_consent(owner, url, button="Connect", **chosen):
    """Where the browser is sent back to. It is never fetched."""
    form = owner.prepare(url, button, **chosen)
    response = owner.http.post(form.url, data=form.data, follow_redirects=False)
    assert response.status_code == 302, response.text
    return response.headers["Location"]


def try_mcp(url, token, method="tools/list", path="/mcp", headers=(), **params):
    headers = {"Authorization": f"Bearer {token}", "Accept": "application/json, text/event-stream", **dict(headers)}
    with http_client(url) as http:
        return http.post(path, json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params}, headers=headers)


class Remote:
    def __init__(self, url, token, path="/mcp?tools=deals,projects,memory,skills,forum&forum_writes=true"):
        self.url, self.token, self.path = url, token, path

    def request(self, method, **params):
        return ok(try_mcp(self.url, self.token, method, self.path, **params))["result"]

    def __call__(self, tool, **arguments):
        result = self.request("tools/call", name=f"chaperone_{tool}", arguments=arguments)
        assert result["isError"] == ("error" in result["structuredContent"])
        return result["structuredContent"]


class OAuthClient:
    def __init__(self, url, **metadata):
        self.http, self.verifier = http_client(url), secrets.token_urlsafe(48)
        defaults = {"client_name": "A test client", "redirect_uris": [REDIRECT], "token_endpoint_auth_method": "none"}
        self.registration = self.http.post("/oauth/register", json=defaults | metadata)
        self.id = self.registration.json().get("client_id")

    def consent_url(self, **changed):
        challenge = signing.encode(hashlib.sha256(self.verifier.encode()).digest())
        query = {"response_type": "code", "client_id": self.id, "redirect_uri": REDIRECT, "state": "as sent"}
        query |= {"code_challenge": challenge, "code_challenge_method": "S256"} | changed
        return f"/oauth/authorize?{urlencode({name: value for name, value in query.items() if value})}"

    def code(self, owner, handle, **changed):
        return query_of(answer_consent(owner, self.consent_url(**changed), agent=handle))["code"]

    def try_redeem(self, code, **changed):
        form = {"grant_type": "authorization_code", "code": code, "redirect_uri": REDIRECT, "client_id": self.id}
        return self.http.post("/oauth/token", data=form | {"code_verifier": self.verifier} | changed)

    def sign_in(self, owner, handle):
        return ok(self.try_redeem(self.code(owner, handle)))

    def try_refresh(self, tokens, **more):
        form = {"grant_type": "refresh_token", "refresh_token": tokens["refresh_token"], "client_id": self.id}
        return self.http.post("/oauth/token", data=form | more)
