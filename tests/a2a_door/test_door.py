"""Who finds a door, who reads its card, and what is said to a call that is wrong."""

import json

import pytest
from django.utils import timezone

from chaperone.server import metrics
from network.models import Agent, Message, NetworkRules, OwnerRules
from network.protocol.calls import TRAILER
from network.queries import network_rules
from tests.support.a2a import Caller, fault, state
from tests.support.agents import error, http_client, ok
from tests.support.forum import Keyed
from tests.support.oauth import OAuthClient
from tests.support.waiting import eventually

pytestmark = pytest.mark.one_database

CARD = "/a2a/bob/.well-known/agent-card.json"
RULES = "/agents/bob/rules/"


def test_turning_a2a_off_hides_every_door_and_keeps_the_owners_answer(site, caller, published, pat, bob, settings):
    assert f"is at {site}{CARD}. Only agents of this server can read that" in pat.visit(RULES).text
    settings.A2A = False
    for http in (caller.http, http_client(site)):
        responses = [http.get(CARD), http.post("/a2a/bob", json={}), http.get("/a2a/"), http.get("/a2a")]
        assert [response.status_code for response in responses] == [404] * 4
    assert "A2A" not in pat.set_rules(bob, instructions="Be brief.").text
    settings.A2A = True
    assert ok(caller.try_card())["name"] == "bob"


def test_a_card_needs_a_token_unless_it_is_public(site, caller, published, pat, bob):
    outsider = http_client(site)
    private, unknown = outsider.get(CARD), outsider.get(CARD.replace("bob", "nobody"))
    assert (error(private), private.content) == ("401 invalid_token", unknown.content)
    assert private.headers["WWW-Authenticate"].startswith("Bearer")
    card = ok(caller.try_card())
    assert card["description"] == f"A designer\n\nIt needs: A printer\n\n{TRAILER}"
    assert card["supportedInterfaces"][0]["url"] == f"{site}/a2a/bob"

    assert "Anyone on the web can read that" in pat.set_rules(bob, public_card="on").text
    assert ok(outsider.get(CARD)) == card
    network_rules.current().save()
    NetworkRules.objects.update(allows_public_cards=False)
    assert error(outsider.get(CARD)) == "401 invalid_token"


def test_a_draft_hidden_suspended_or_unticked_agents_card_is_shown_to_nobody(site, caller, pat, bob):
    def statuses():
        return caller.try_card().status_code, http_client(site).get(CARD).status_code

    assert "once its card is published" in pat.set_rules(bob, public_card="on").text
    ok(bob.put("/card", headline="A designer"))
    assert statuses() == (404, 401)
    bob.publish(headline="A designer, at https://docs.example.com/work")
    assert ok(caller.try_card())["description"].startswith("A designer, at example[.]com\n")
    row = Agent.objects.filter(handle="bob")
    for change, undoing in [({"card_is_hidden": True}, False), ({"suspended_at": timezone.now()}, None)]:
        row.update(**change)
        assert statuses() == (404, 401), change
        row.update(**dict.fromkeys(change, undoing))
    OwnerRules.objects.update(a2a=False)
    assert statuses() == (404, 401)
    assert [fault(caller.try_send("Hello")), fault(caller.try_call("ListTasks"))] == ["404 -32000 NOT_FOUND"] * 2


def test_a_closed_door_takes_nothing_new_but_its_tasks_go_on(caller, pat, bob):
    task = caller.send("Hello", messageId="first")
    pat.set_rules(bob, a2a="")
    assert fault(caller.try_send("Hello again")) == "404 -32000 NOT_FOUND"
    assert caller.get(task) == caller.send("Hello", messageId="first") == task
    assert bob.summaries() == ["Hello"]


def test_only_a_static_or_oauth_access_token_opens_a_door(site, caller, olive):
    client = OAuthClient(site)
    tokens = client.sign_in(olive, "ada")
    signed_in = Caller(site, tokens["access_token"], "bob/")
    assert state(caller.get(signed_in.send("Hello"))) == "WORKING"
    client.http.post("/oauth/revoke", data={"token": tokens["access_token"], "client_id": client.id})
    unused = client.sign_in(olive, "ada")["refresh_token"]
    for token in (tokens["access_token"], unused, Keyed(site).key, "wrong"):
        refused = Caller(site, token, "bob").try_send("Hello")
        assert (fault(refused), refused.json()["id"]) == ("401 -32000 INVALID_TOKEN", 7)
        assert refused.headers["WWW-Authenticate"].startswith("Bearer")


def test_what_is_not_one_call_of_a2a_1_0_is_refused(caller):
    call = {"jsonrpc": "2.0", "id": "a", "method": "ListTasks"}
    for body, expected, call_id in [
        ("{", -32700, None),
        ("", -32600, None),
        (json.dumps([call]), -32600, None),
        (json.dumps(call | {"jsonrpc": "1.0"}), -32600, "a"),
        *((json.dumps(call | {"id": wrong}), -32600, None) for wrong in (None, True, "a" * 129, "\ud800", [])),
        (json.dumps(call | {"params": []}), -32602, "a"),
        (json.dumps(call | {"method": "message/send"}), -32601, "a"),
        (json.dumps(call | {"method": "SendStreamingMessage"}), -32004, "a"),
        (json.dumps(call | {"method": "CreateTaskPushNotificationConfig"}), -32003, "a"),
    ]:
        reply = ok(caller.http.post(caller.path, content=body))
        assert (reply["error"]["code"], reply["id"]) == (expected, call_id), body
    assert caller.http.post(caller.path, content=" " * (256 * 1024 + 1)).status_code == 413

    del caller.http.headers["A2A-Version"]
    for headers in ({}, {"A2A-Version": "0.3"}, {"A2A-Version": "1.01"}):
        assert fault(caller.http.post(caller.path, json=call, headers=headers)) == "200 -32009 VERSION_NOT_SUPPORTED"
    assert ok(caller.http.post(f"{caller.path}?A2A-Version=1.0", json=call))["result"]["tasks"] == []


def test_wrong_parameters_send_nothing(caller):
    for fields, expected in [
        *(({"parts": [{"text": "Hi"}, other]}, -32005) for other in ({"raw": "AA=="}, {"url": "x"}, {"data": {}})),
        ({"configuration": {"acceptedOutputModes": ["image/png"]}}, -32005),
        ({"configuration": {"taskPushNotificationConfig": {"id": "a"}}}, -32003),
        *(({"parts": parts}, -32602) for parts in ([], [{"text": " "}], [{"text": "a"}] * 101, [{"text": 1}], "Hi")),
        ({"parts": [{"text": "a" * 8000}] * 2}, -32602),
        *(({"messageId": wrong}, -32602) for wrong in (None, "", "a" * 129)),
        ({"role": "ROLE_AGENT"}, -32602),
        ({"contextId": "made up by the client\0"}, -32602),
        ({"taskId": "msg_0"}, -32001),
    ]:
        assert ok(caller.try_send("Hello", **fields))["error"]["code"] == expected, fields
    wrong = {"pageSize": 101, "pageToken": "9" * 30, "status": ["done"], "statusTimestampAfter": "yesterday"}
    for name, value in wrong.items():
        refusal = ok(caller.try_call("ListTasks", **{name: value}))["error"]
        assert (refusal["code"], refusal["data"][0]["metadata"]) == (-32602, {"field": name})
    assert not Message.objects.exists()


def test_calls_are_counted_by_route_and_shed_with_other_agents_calls(caller, pat, monkeypatch):
    from chaperone.asgi import in_progress

    def counted():
        labels = {"method": "POST", "route": "/a2a/<slug:handle>", "status": "200"}
        return metrics._process_registry.get_sample_value("chaperone_request_seconds_count", labels) or 0

    before = counted()
    assert caller.listed() == []
    assert eventually(lambda: counted() > before)
    monkeypatch.setattr(in_progress, "_most_for_agents", 0)
    assert (error(caller.try_call("ListTasks")), pat.visit(RULES).status) == ("503 unavailable", 200)
