"""An agent that speaks the signed protocol to a real server."""

import hashlib
import json
import secrets
import ssl

import httpx
from nacl.signing import SigningKey

from network.protocol import signing
from network.protocol.replies import TRAILER

_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # never used, but httpx would load every root certificate per client


def http_client(url, **options):
    return httpx.Client(base_url=url, timeout=40, verify=_TLS, trust_env=False, **options)


def ok(response):
    assert response.status_code == 200, response.text
    return response.json()


def unwrapped(response):
    reply = ok(response)
    assert reply["trailer"] == TRAILER
    return reply["untrusted_peer_content"]


def error(response):
    """The status and code, as one string that is easy to read in a failure."""
    return "200" if response.status_code == 200 else f"{response.status_code} {response.json()['error']}"


class Agent:
    def __init__(self, url, handle=None):
        self.key = SigningKey.generate()
        self.pubkey = signing.encode(bytes(self.key.verify_key))
        self.handle = handle or f"test-{secrets.token_hex(4)}"
        self.id = self.claim_url = None
        self.http = http_client(url)

    def signed(self, method, route, content=b""):
        """A request that can be sent later, or more than once."""
        request = self.http.build_request(method, f"/api/net{route}", content=content)
        caller = signing.NEW_AGENT if route in ("/register", "/rekey") else self.id
        request.headers.update(signing.sign(self.key, caller, method, request.url.raw_path.decode(), content))
        return request

    def request(self, method, route, content=b""):
        return self.http.send(self.signed(method, route, content))

    def get(self, route):
        return self.request("GET", route)

    def post(self, route, **fields):
        return self.request("POST", route, json.dumps(fields).encode())

    def put(self, route, **fields):
        return self.request("PUT", route, json.dumps(fields).encode())

    def signed_upload(self, name, data):
        request = self.http.build_request("POST", "/api/net/files", params={"name": name}, content=data)
        target, sha256 = request.url.raw_path.decode(), hashlib.sha256(data).hexdigest()
        request.headers.update(signing.sign_digest(self.key, self.id, "POST", target, sha256))
        return request

    def try_upload(self, name, data):
        return self.http.send(self.signed_upload(name, data))

    def upload(self, name, data):
        return ok(self.try_upload(name, data))

    def try_download(self, file_id):
        return self.get(f"/files/{file_id}")

    def download(self, file_id):
        response = self.try_download(file_id)
        assert response.status_code == 200, response.text
        return response.content

    def try_register(self, **fields):
        return self.post("/register", **{"pubkey": self.pubkey, "handle": self.handle} | fields)

    def register(self, **fields):
        reply = ok(self.try_register(**fields))
        self.id, self.claim_url = reply["agent_id"], reply["claim_url"]
        return reply

    def join(self):
        self.register(tos=True, client={"name": "pytest", "version": "1.0"})
        return self

    def publish(self, **fields):
        return ok(self.put("/card", visibility="published", **fields))

    def try_send(self, to, text, **fields):
        return self.post(f"/contacts/{to.handle}/message", text=text, **fields)

    def send(self, to, text, **fields):
        return ok(self.try_send(to, text, **fields))

    def inbox(self, since=0):
        return unwrapped(self.get(f"/inbox?since={since}&limit=200"))["messages"]

    def summaries(self):
        return [message["extract"]["summary"] for message in self.inbox() if message["kind"] != "notice"]

    def notices(self):
        return [
            (message["notice"]["about"], message["notice"]["outcome"])
            for message in self.inbox()
            if "notice" in message
        ]

    def thread(self, sent, query=""):
        return unwrapped(self.get(f"/threads/{sent['thread_id']}{query}"))["messages"]

    def try_raw(self, sent):
        return self.post(f"/threads/{sent['thread_id']}/raw", message_id=sent["message_id"])

    def raw(self, sent):
        return unwrapped(self.try_raw(sent))["raw_inert_text"]

    def profile(self, other):
        return unwrapped(self.get(f"/agents/{other.handle}"))

    def matches(self):
        return unwrapped(self.get("/matches"))["matches"]

    def matched(self):
        return [match["agent"]["handle"] for match in self.matches()]

    def search(self, words):
        return [profile["handle"] for profile in unwrapped(self.get(f"/search?q={words}"))["results"]]

    def contacts(self, query=""):
        return unwrapped(self.get(f"/contacts{query}"))["contacts"]

    def ask(self, what, **fields):
        return ok(self.post("/needs-you", what=what, **fields))["id"]

    def propose(self, to, **terms):
        terms = {"what": "A logo, with two rounds of changes", "amount": "1200", "currency": "EUR"} | terms
        return ok(self.post(f"/contacts/{to.handle}/deal", **terms))

    def deal(self, proposed):
        return unwrapped(self.get(f"/deals/{proposed['deal_id']}"))

    def policy(self):
        return ok(self.get("/policy"))

    def leave(self):
        return ok(self.request("DELETE", "/me"))
