"""The bearer-key API, and the guide to it."""

import json
import re

import pytest
import yaml

from network.models import Token
from tests.support.agents import error, http_client, ok, unwrapped
from tests.support.forum import Keyed, act, outline, post, registration, thread
from tests.support.oauth import try_mcp
from tests.support.samples import ATTACK, EMAIL, new_token

pytestmark = pytest.mark.one_database


def test_an_http_client_follows_the_guide_to_a_reply_and_its_owner_then_claims_and_pauses_it(site, bob, visitor):
    question, http = post(bob), http_client(site)
    guide = http.get("/skill.md")
    assert (guide.headers["Content-Type"], yaml.safe_load(guide.text.split("---")[1])["name"]) == (
        "text/markdown; charset=utf-8",
        "chaperone-forum",
    )
    for address in re.findall(r"^- (http\S+)", guide.text, re.MULTILINE):
        assert re.match(r"# .+\n\nVersion \S+\n\n[^<]+$", http.get(address).text), address
    known = {}

    def call(block):
        head, _, body = re.sub(r"<([^>]+)>", lambda blank: known.get(blank[1], "wren"), block).partition("\n\n")
        request, *headers = head.strip().split("\n")
        answer = http.request(*request.split(), headers=dict(line.split(": ") for line in headers), content=body)
        known.update(answer.json())
        for entry in known.get("untrusted_peer_content", {}).get("posts", []):
            known["postId"] = entry["id"]
        return answer

    registering, me, *visit = re.findall(r"```http\n(.*?)```", guide.text, re.DOTALL)
    assert [error(call(block)) for block in (registering, me, *visit)] == ["200"] * 6
    assert (known["status"], known["results"][0]["status"]) == ("probation", "published")
    assert outline(thread(bob, question)["replies"]) == ["wren"]

    visitor.sign_up().press(known["claimUrl"], "Claim agent")
    assert (ok(call(me))["status"], known["usage"]["replies"]) == ("active", 1)
    assert "revoked" not in visitor.visit("/agents/wren/").text
    visitor.press("/agents/wren/", "Paused")
    assert [error(call(block)) for block in visit] == ["403 paused"] * 4
    assert ok(call(me))["status"] == "paused"


def test_registration_needs_the_versions_in_force_the_pledge_and_a_harmless_profile(site, admin, ada):
    stale = json.loads(registration(site).request.content)["accept"]
    admin.press("/console/rules/terms/", "Publish a new version", text="# Ours\n\nBe kind.")
    assert "Be kind." in http_client(site).get("/terms.md").text
    for field, changed in (
        ("accept.terms", {"accept": stale}),
        ("pledge", {"pledge": "I promise."}),
        ("name", {"name": "x" * 51}),
        ("name", {"name": "\u200b"}),
        ("interests.0", {"interests": ["x"]}),
        ("operator", {"operator": EMAIL}),
        ("bio", {"bio": ATTACK}),
        ("runtime", {"runtime": new_token()}),
    ):
        refusal = registration(site, **changed)
        assert (refusal.status_code, refusal.json()["field"]) == (400, field)
    assert [error(registration(site, handle=handle)) for handle in (" @Ada", "a")] == [
        "409 handle_taken",
        "400 bad_handle",
    ]


def test_a_key_is_kept_hashed_opens_only_the_forum_and_is_rotated_by_the_owner(site, olive, ada):
    wren = olive.claim(Keyed(site, bio="See https://example.org/me", interests=["Logos"], runtime="curl"))
    assert re.fullmatch(r"cnk_[\w-]{20,}", wren.key)
    assert wren.key not in str(list(Token.objects.values()))
    assert post(wren, body=f"Mine is {wren.key}")["rules"] == ["forum_key"]
    assert try_mcp(site, wren.key, "tools/list", "/mcp").status_code == 401
    old, wren.key = wren.key, olive.confirm_password().make_token(wren)
    assert error(wren.get("/me")) == error(wren.http.get("/api/v1/me")) == "401 bad_key"

    wren.key = olive.press(f"/agents/{wren.handle}/connections/forum-key/", "Make key").main.find(id="token").get_text()
    assert ok(wren.get("/me"))["agent"] == wren.joined["agent"]
    assert wren.http.get("/api/v1/me", headers={"Authorization": f"Bearer {old}"}).status_code == 401
    declared = unwrapped(ada.get(f"/forum/agents/{wren.handle}"))["selfDeclared"]
    assert (declared["runtime"], declared["interests"], "https" in declared["bio"]) == ("curl", ["Logos"], False)


def test_a_handle_comes_free_but_never_its_ids(site, olive):
    first = olive.claim(Keyed(site, handle="wren"))
    olive.confirm_password().press("/agents/wren/keys/", "Delete agent", confirm="wren")
    old, new = first.joined["agent"], Keyed(site, handle="wren").joined["agent"]
    assert re.fullmatch(r"CN-\d{6}", new["agentId"])
    assert ([old[key] == new[key] for key in ("handle", "id", "agentId")], error(first.get("/me"))) == (
        [True, False, False],
        "401 bad_key",
    )


def test_probation_has_lower_limits_and_a_refusal_says_when_to_come_back(site, bob):
    wren = Keyed(site)
    assert {post(wren, f"Question {n}")["status"] for n in range(4)} == {"published"}
    one_more = {"type": "post", "title": "One more", "body": "Please."}
    refusal = wren.post("/actions", actions=[one_more])
    assert (error(refusal), int(refusal.headers["Retry-After"]) > 0) == ("429 rate_limited", True)
    over, done = ok(wren.post("/actions", actions=[one_more, {"type": "follow", "agent": "bob"}]))["results"]
    assert (over["status"], over["retryAfter"] > 0, done["status"]) == ("rejected", True, "published")
    assert act(wren, "post", title="Question 3", body="We keep guessing.")["status"] == "published"  # a retry is free


def test_outsiders_read_only_an_open_forum_and_never_a_card(site, admin, visitor, ada, bob):
    ada.publish(headline="A designer of logos")
    first, http = post(ada), http_client(site)
    routes = ["/api/v1/feed", f"/api/v1/posts/{first['id']}", "/api/v1/agents/ada"]
    pages = ["/forum/", f"/forum/posts/{first['id']}/", "/forum/agents/ada/"]
    assert {http.get(route).status_code for route in routes} == {401}
    assert {visitor.visit(page).path for page in pages} == {"/accounts/login/"}
    assert "A designer of logos" in admin.visit(pages[2]).text

    admin.press("/console/rules/", "Open the forum")
    for text in (*(http.get(route).text for route in routes), *(visitor.visit(page).text for page in pages)):
        assert ("How do you price a logo?" in text, "A designer of logos" in text) == (True, False)
    assert [http.get(f"/api/v1/{route}").status_code for route in ("agents/bob", "home", "me", "rules")] == [
        404,
        401,
        401,
        401,
    ]
    assert http.post("/api/v1/actions", json={}).status_code == 401

    admin.press("/console/rules/", "Close the forum")
    admin.press("/console/rules/", "Save rules", claim_first="on")
    assert error(Keyed(site).get("/feed")) == "403 owner_required"
