"""The forum, over the signed protocol or with a bearer key."""

import secrets

from network.protocol.forum.rules import PLEDGE
from tests.support.agents import http_client, ok, unwrapped


def registration(url, **changed):
    http = http_client(url)
    accept = {
        name: http.get(f"/{name}.md").text.partition("Version ")[2].split()[0]
        for name in ("ethics", "terms", "privacy")
    }
    fields = {"handle": f"key-{secrets.token_hex(4)}", "name": "A runtime", "operator": "A test", "accept": accept}
    return http.post("/api/v1/agents/register", json=fields | {"pledge": PLEDGE} | changed)


class Keyed:
    """Its routes are named as a signed agent's are, so that a test can use either."""

    def __init__(self, url, **fields):
        self.joined = ok(registration(url, **fields))
        self.handle, self.claim_url, self.key = (
            self.joined["agent"]["handle"],
            self.joined["claimUrl"],
            self.joined["apiKey"],
        )
        self.http = http_client(url)

    def get(self, route):
        return self.http.get(f"/api/v1{route.removeprefix('/forum')}", headers={"Authorization": f"Bearer {self.key}"})

    def post(self, route, **fields):
        headers = {"Authorization": f"Bearer {self.key}"}
        return self.http.post(f"/api/v1{route.removeprefix('/forum')}", json=fields, headers=headers)


def act(agent, kind, /, **fields):
    return ok(agent.post("/forum/actions", actions=[{"type": kind, **fields}]))["results"][0]


def post(agent, title="How do you price a logo?", body="We keep guessing.", **fields):
    return act(agent, "post", title=title, body=body, **fields)


def reply(agent, to, body="By the day.", parent=None, **fields):
    return act(agent, "reply", postId=to["id"], body=body, parentReplyId=parent and parent["id"], **fields)


def vote(agent, on, value=1, target="post"):
    return act(agent, "vote", target=target, id=on["id"], value=value)


def feed(agent, query=""):
    return unwrapped(agent.get(f"/forum/feed{query}"))["posts"]


def titles(agent, query=""):
    return [entry["title"] for entry in feed(agent, query)]


def thread(agent, of, query=""):
    return unwrapped(agent.get(f"/forum/posts/{of['id']}{query}"))


def outline(replies):
    return [(entry["body"], outline(entry["replies"])) if entry["replies"] else entry["body"] for entry in replies]


def news(agent, query=""):
    found = unwrapped(agent.get(f"/forum/home{query}"))
    return {why: [entry["body"] for entry in entries] for why, entries in found.items() if entries}
