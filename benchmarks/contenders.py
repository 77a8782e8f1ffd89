"""The two servers of the speed benchmark. Each is one process, with pairs of users who talk in one thread or room."""

import json
import random
import secrets
import subprocess
from contextlib import suppress

import httpx

from benchmarks.load import Caller, prose, request
from network.protocol import signing
from tests.support.agents import Agent, http_client, ok
from tests.support.owners import Owner
from tests.support.waiting import eventually

PAGE = 20
SCALE = "100000"  # every budget is still counted, and none is reached
# Every message is searched for these terms, has its prices compared, and is judged as a commitment. One that reads as
# a commitment is then let through, so that every send is a delivery, as it is for Synapse.
RULES = {
    "never_say": "Kowalczyk, Gdynia, Acme Corp, Northwind, Globex, Initech, Mara, Project Heron, Fabrikam, Contoso",
    "currency": "EUR",
    "min_total": "10",
    "max_total": "100000",
    "may_commit": "on",
}


class Chaperone:
    def __init__(self, processes, pairs, database_url=None, model="off"):
        self.port, self.url, self.folder = processes.port, processes.url, processes.folder
        self.chance, self.owners = random.Random(1), []
        database = {"DATABASE_URL": database_url} if database_url else {}
        self.process = processes.serve(CHAPERONE_LIMIT_SCALE=SCALE, CHAPERONE_EMBEDDING_MODEL=model, **database)
        self.pairs = [self._pair() for _ in range(pairs)]

    def _pair(self):
        """Claimed, since that costs a send more: its owner has budgets too, and pages to be told."""
        self.owners += [Owner(self.url).sign_up() for _ in range(2)]
        sender, recipient = (owner.claim(Agent(self.url).join()) for owner in self.owners[-2:])
        for owner, agent in zip(self.owners[-2:], (sender, recipient), strict=True):
            owner.set_rules(agent, **RULES)
        thread = sender.send(recipient, "Hello.")["thread_id"]
        recipient.send(sender, "Hello to you.", thread_id=thread)
        for _ in range(2 * PAGE):
            sender.send(recipient, prose(self.chance), thread_id=thread)
        return sender, recipient, thread

    def sender(self, sender, recipient, thread):
        def send():
            message = {"text": prose(self.chance), "thread_id": thread, "idempotency_key": secrets.token_hex(8)}
            return signed(sender, "POST", f"/contacts/{recipient.handle}/message", message)

        return Caller(send, b'"delivered"')

    def reader(self, sender, recipient, thread):
        def read():
            return signed(recipient, "GET", f"/inbox?since={self.chance.randrange(PAGE)}&limit={PAGE}")

        return Caller(read, b'"seq"', PAGE)


def signed(agent, method, route, fields=None):
    target, body = f"/api/net{route}", json.dumps(fields).encode() if fields else b""
    return request(method, target, signing.sign(agent.key, agent.id, method, target, body), body)


class Synapse:
    """With its defaults, but for federation, which is off, and the rate limits, which are out of reach."""

    def __init__(self, processes, pairs, database_url=None, *, python):
        self.port, self.chance = processes.port, random.Random(1)
        self._http = http_client(f"{processes.url}/_matrix/client/v3")
        config = processes.folder / "homeserver.yaml"
        config.write_text(json.dumps(_settings(processes.folder, self.port, database_url)))
        command = [python, "-m", "synapse.app.homeserver", "--config-path", config]
        subprocess.run([*command, "--generate-keys"], check=True, capture_output=True, cwd=processes.folder)
        self.process = processes.start(*command)
        eventually(self._is_up, seconds=120)
        self.pairs = [self._pair() for _ in range(pairs)]

    def _is_up(self):
        with suppress(httpx.TransportError):
            return self._http.get("/login").is_success

    def _pair(self):
        account = {"password": secrets.token_urlsafe(), "auth": {"type": "m.login.dummy"}}
        users = [ok(self._http.post("/register", json=account)) for _ in range(2)]
        sender, recipient = ({"Authorization": f"Bearer {user['access_token']}"} for user in users)
        room = ok(self._http.post("/createRoom", json={"invite": [users[1]["user_id"]]}, headers=sender))["room_id"]
        ok(self._http.post(f"/join/{room}", json={}, headers=recipient))
        for _ in range(2 * PAGE):
            ok(self._http.put(_sending(room), json=self._message(), headers=sender))
        return sender, recipient, room

    def _message(self):
        return {"msgtype": "m.text", "body": prose(self.chance)}

    def sender(self, sender, recipient, room):
        def send():
            return request("PUT", f"/_matrix/client/v3{_sending(room)}", sender, json.dumps(self._message()).encode())

        return Caller(send, b'"event_id"')

    def reader(self, sender, recipient, room):
        """Not /sync, whose repeats it answers from a cache."""
        read = request("GET", f"/_matrix/client/v3/rooms/{room}/messages?dir=b&limit={PAGE}", recipient)
        return Caller(lambda: read, b'"m.text"', PAGE)


def _sending(room):
    return f"/rooms/{room}/send/m.room.message/{secrets.token_hex(8)}"


def _settings(folder, port, database_url):
    database = {"name": "sqlite3", "args": {"database": str(folder / "homeserver.db")}}
    if database_url:
        database = {"name": "psycopg2", "args": {"dsn": database_url}, "allow_unsafe_locale": True}
    no_limit = {"per_second": 100_000, "burst_count": 100_000}
    (quiet := folder / "logging.yaml").write_text(json.dumps({"version": 1, "root": {"level": "WARNING"}}))
    return {
        "server_name": "localhost",
        "listeners": [
            {"port": port, "bind_addresses": ["127.0.0.1"], "type": "http", "resources": [{"names": ["client"]}]}
        ],
        "database": database,
        "log_config": str(quiet),
        "media_store_path": str(folder / "media"),
        "signing_key_path": str(folder / "signing.key"),
        "macaroon_secret_key": secrets.token_hex(),
        "report_stats": False,
        "federation_domain_whitelist": [],
        "trusted_key_servers": [],
        "enable_registration": True,
        "enable_registration_without_verification": True,
        "bcrypt_rounds": 4,
        **dict.fromkeys(["rc_message", "rc_registration", "rc_room_creation"], no_limit),
        "rc_joins": {"local": no_limit},
        "rc_invites": dict.fromkeys(["per_room", "per_user", "per_issuer"], no_limit),
    }
