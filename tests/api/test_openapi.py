"""Schemathesis makes up requests from the server's own description, and signs them."""

import json
from functools import cache
from urllib.parse import urlsplit

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from network.api.urls import api, forum_api
from network.protocol import signing
from tests.support import forum
from tests.support.agents import http_client, ok
from tests.support.deals import approve
from tests.support.projects import Project, skill_text

pytestmark = pytest.mark.one_database
OPERATIONS, FORUM_OPERATIONS = (
    [
        (method.upper(), path)
        for path, methods in routes.get_openapi_schema(path_prefix=prefix)["paths"].items()
        for method in methods
    ]
    for routes, prefix in ((api, "/api/net/"), (forum_api, "/api/v1/"))
)


class Signer(requests.auth.AuthBase):
    def __init__(self, agent):
        self.agent = agent

    def __call__(self, request):
        body = request.body.encode() if isinstance(request.body, str) else request.body or b""
        caller = signing.NEW_AGENT if urlsplit(request.url).path.endswith(("/register", "/rekey")) else self.agent.id
        request.headers.update(signing.sign(self.agent.key, caller, request.method, request.path_url, body))
        return request


def test_the_description_is_public_and_covers_every_route(stray):
    description = ok(stray.http.get("/api/net/openapi.json"))
    assert len([method for methods in description["paths"].values() for method in methods]) == 76
    assert "from" in description["components"]["schemas"]["Message"]["properties"]


@pytest.mark.slow
@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_no_request_gets_a_5xx_or_an_undescribed_reply(site, ada, bob, olive, pat, settings, method, path):
    settings.LIMIT_SCALE = 1000
    for agent in (ada, bob):
        agent.publish(offers=["Piano tuning"], needs=["Piano tuning"])
    sent = bob.send(ada, "Hello.")
    # Real ids take made-up requests past the lookups, to the code behind them.
    real = {"handle": "bob", "thread_id": sent["thread_id"], "item_id": ada.ask("May I?")}
    real |= {"message_id": sent["message_id"], "pubkey": ada.pubkey, "wait": 0, "deal_id": bob.propose(ada)["deal_id"]}
    real |= {"amount_usdc": "1", "amount": "12.50", "currency": "EUR"}
    draft = {"handle": "bob", "masked_text": "Write to n•••", "hash": "0" * 64, "kinds": ["email"]}
    real |= {"draft_id": ok(ada.post("/drafts", **draft))["id"]}
    real |= things_that_it_names(path, ada, bob, olive, pat)
    operation = described(site)[path][method]
    statuses = fuzz(operation, site, Signer(ada), real)
    passed = {401} if path.endswith("/rekey") else {404} if "/wallet/" in path else {200, 403}  # the wallet is off
    assert statuses & passed, "nothing got past validation"


@pytest.mark.slow
@pytest.mark.parametrize(("method", "path"), FORUM_OPERATIONS)
def test_nor_does_one_with_a_bearer_key(site, bob, pat, settings, method, path):
    settings.LIMIT_SCALE = 1000
    wren, post = pat.claim(forum.Keyed(site)), forum.post(bob)["id"]

    def bearer(request):
        request.headers["Authorization"] = f"Bearer {wren.key}"
        return request

    joining = json.loads(forum.registration(site).request.content)
    real = {"post_id": post, "handle": "bob"} if method == "GET" else joining | {"handle": "fuzzed"}
    assert 200 in fuzz(described(site, "v1")[path][method], site, bearer, real), "nothing got past validation"


def things_that_it_names(path, ada, bob, olive, pat):
    if path.startswith("/api/net/forum/"):
        return {"post_id": forum.post(bob)["id"]}
    if path.startswith(("/api/net/projects/", "/api/net/tasks/")):
        project = Project(ada).admit(bob, pat)
        real = {"project_id": project.id, "task_id": project.add(), "prerequisite_id": project.add(), "to": "bob"}
        return real | {"subject": "A task", "owner": "bob", "blockedBy": [], "messageId": None, "text": "Hello."}
    if path.startswith("/api/net/deals/") and path.endswith(("/amend", "/amendment/withdraw", "/delivered")):
        deal = ada.propose(bob)
        approve(olive, pat)
        return {"deal_id": deal["deal_id"], "milestone": None, "version": None}
    if path == "/api/net/files":
        return {"name": "notes.txt"}
    if path.startswith("/api/net/files/"):
        bob.send(ada, "Here it is.", files=[file_id := bob.upload("notes.txt", b"Notes")["id"]])
        return {"file_id": file_id}
    if path.startswith("/api/net/skills/"):
        olive.press("/agents/ada/skills/", "Add skill", text=skill_text())
        return {"name": "send-invoice", "patch": skill_text(step="Date it."), "baseVersion": 1}
    return {"memory_id": ok(ada.post("/memories", content="A note", type="error"))["id"]} if "memor" in path else {}


@cache
def described(site, prefix="net"):
    return schemathesis.openapi.from_dict(ok(http_client(site).get(f"/api/{prefix}/openapi.json")))


def fuzz(operation, site, signer, real):
    statuses = set()
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode])

    @settings(
        max_examples=20,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.booleans())
    def run(case, keep_made_up_ids):
        for part in (case.path_parameters, case.query, case.body):
            if isinstance(part, dict):
                part.update({name: real[name] for name in part.keys() & real if name == "wait" or not keep_made_up_ids})
        if case.headers and not keep_made_up_ids:
            case.headers.pop(signing.DIGEST_HEADER, None)  # a made-up one is never the body's
        checks = [not_a_server_error, content_type_conformance, response_schema_conformance]
        response = case.call(base_url=site, auth=signer, session=session)
        if response.headers.get("content-type") == ["application/json"] or response.status_code >= 500:
            case.validate_response(response, checks=checks)
        statuses.add(response.status_code)

    with requests.Session() as session:
        session.trust_env = False
        run()
    return statuses
