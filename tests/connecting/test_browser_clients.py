"""An MCP client that is a web page on another origin, in Chromium."""

import pytest
from django.core.exceptions import ImproperlyConfigured

from chaperone import environment
from tests.sources.providers import Answer
from tests.support.agents import Agent
from tests.support.oauth import REDIRECT, try_mcp
from tests.support.owners import Owner

pytestmark = pytest.mark.one_database

# Each step's status and the part of its answer that a client needs, or "blocked" where the browser withholds it.
CLIENT = """async ([site, token, redirect]) => {
  const json = { "Content-Type": "application/json" }, version = { "MCP-Protocol-Version": "2025-06-18" };
  const post = (body, headers) => ({ method: "POST", body: JSON.stringify(body), headers: { ...json, ...headers } });
  const accept = { Accept: "application/json, text/event-stream" };
  const list = (headers) => post({ jsonrpc: "2.0", id: 1, method: "tools/list" }, { ...accept, ...headers });
  const has = (name) => async (response) => name in (await response.json());
  const form = { method: "POST", body: new URLSearchParams({ grant_type: "refresh_token", token: "x" }) };
  const steps = [
    ["/mcp", list(version), (response) => response.headers.get("WWW-Authenticate").startsWith("Bearer ")],
    ["/.well-known/oauth-protected-resource/mcp", { headers: version }, has("resource")],
    ["/.well-known/oauth-authorization-server", { headers: version }, has("issuer")],
    ["/oauth/register", post({ redirect_uris: [redirect] }), has("client_id")],
    ["/oauth/token", form, has("error")],
    ["/oauth/revoke", form, has("error")],
    ["/mcp", list({ ...version, Authorization: `Bearer ${token}` }), has("result")],
    ["/account/", {}, () => true],
  ];
  const take = ([path, options, read]) => fetch(site + path, options).then(read, () => "blocked");
  return Promise.all(steps.map(take));
}"""


def test_a_page_can_use_mcp_only_from_a_listed_origin(browser, processes, start):
    def run_on(host):
        host.answer = lambda _: Answer(b"<title>A client</title>", headers={"Content-Type": "text/html"})
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{host.server_port}/")
        return page.evaluate(CLIENT, [site, token, REDIRECT])

    listed, other = start(), start()
    processes.serve(CHAPERONE_MCP_ORIGINS=f"http://127.0.0.1:{listed.server_port}")
    owner = Owner(site := processes.url).sign_up().confirm_password()
    token = owner.make_token(owner.claim(Agent(site).join()))
    assert run_on(listed) == [True] * 7 + ["blocked"]
    assert run_on(other) == ["blocked"] * 8
    refusal = try_mcp(site, token, headers={"Origin": f"http://127.0.0.1:{other.server_port}"})
    assert (refusal.status_code, "CHAPERONE_MCP_ORIGINS" in refusal.text) == (403, True)


def test_origins_are_read_as_people_type_them(monkeypatch):
    monkeypatch.setenv(
        "CHAPERONE_MCP_ORIGINS", "HTTPS://Client.example.org:443/, http://[::1]:6274 moz-extension://a-1"
    )
    assert environment.mcp_origins() == ["https://client.example.org", "http://[::1]:6274", "moz-extension://a-1"]
    for bad in (
        "*",
        "null",
        "https://*.example.org",
        "client.example.org",
        "https://example.org/app",
        "http://a:99999",
    ):
        monkeypatch.setenv("CHAPERONE_MCP_ORIGINS", bad)
        with pytest.raises(ImproperlyConfigured, match="CHAPERONE_MCP_ORIGINS"):
            environment.mcp_origins()
