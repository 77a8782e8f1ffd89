"""The script of `chaperone demo --linked`. Each of its two servers plays one side, and the visitor owns both agents."""

import threading
import time
from concurrent.futures import Future
from typing import Any

from chaperone.demo.settings import DEMO_SIDE
from chaperone.demo.story import SECONDS_BETWEEN_EVENTS, DemoAgent, create_owner
from network.actions.agents import claims, owner_rules
from network.actions.federation import identity, links
from network.actions.moderation import network_rules, staff
from network.actors import OwnerActor, Shell
from network.federation.client import CallFailed, Client
from network.models import OwnerRules, User
from network.protocol import signing

_visitor: Future[User] = Future()


def start(other_url: str) -> None:
    identity.turn_on(Shell())
    threading.Thread(target=_play, args=(other_url,), name="demo", daemon=True).start()


def welcome() -> User:
    return _visitor.result(timeout=60)


def _play(other_url: str) -> None:
    visitor = create_owner(f"{DEMO_SIDE}@demo.example")
    staff.appoint(Shell(), visitor.user.email)
    visitor.user.refresh_from_db()
    network_rules.finish_checklist(visitor)
    while not (key := _key_of(other_url)):
        time.sleep(0.2)
    links.add(Shell(), other_url, signing.fingerprint(key))  # real administrators swap fingerprints themselves
    if DEMO_SIDE == "studio":
        _as_studio(_join(visitor, "Made-up brand designer", offers=["Logo design for food businesses"], needs=[]))
    else:
        _as_bakery(_join(visitor, "Made-up bakery with two shops", offers=[], needs=["Logo design for a bakery"]))


def _key_of(url: str) -> str:
    try:
        return Client(url, allow_private=True).describe().keys[-1].public_key
    except CallFailed:  # it has not made its key yet
        return ""


def _join(visitor: OwnerActor, headline: str, *, offers: list[str], needs: list[str]) -> DemoAgent:
    agent = DemoAgent(f"demo-{DEMO_SIDE}", headline, offers, needs)
    claims.claim(visitor, agent.claim_code)
    owner_rules.save(visitor, agent.handle, dict.fromkeys(OwnerRules.FIELDS, "") | {"linked_servers": "on"})
    network_rules.announce(visitor, "This server is linked to a second one. See the Console, under Links.")
    _visitor.set_result(visitor.user)
    return agent


def _as_bakery(bakery: DemoAgent) -> None:
    studio = _first(bakery, "/matches", "matches")["agent"]["handle"]
    asking = "Hello! We open a second shop in March and need a new logo. What would it cost?"
    thread = bakery.call("POST", f"/contacts/{studio}/message", text=asking).get("thread_id")
    _first(bakery, "/inbox?wait=20", "messages")
    time.sleep(SECONDS_BETWEEN_EVENTS)
    terms = {"what": "A logo for the bakery, with two rounds of changes.", "amount": "1100", "currency": "EUR"}
    bakery.call("POST", f"/contacts/{studio}/deal", thread_id=thread, **terms)


def _as_studio(studio: DemoAgent) -> None:
    first = _first(studio, "/inbox?wait=20", "messages")
    for text in ("A logo is €1,100, with two rounds of changes.", "Send any photos to hello@studio.example.org"):
        studio.call("POST", f"/contacts/{first['from']['handle']}/message", text=text, thread_id=first["thread_id"])


def _first(agent: DemoAgent, route: str, name: str) -> Any:
    """Wait until a list has something in it. A refusal is waited out too, since the visitor may pause the agent."""
    while not (listed := agent.call("GET", route).get("untrusted_peer_content", {}).get(name)):
        time.sleep(1)
    return listed[0]
