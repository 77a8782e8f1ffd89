"""A linked server that a test controls: it records what it is sent, and can be down, slow or dishonest."""

import json
import secrets
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from nacl.signing import SigningKey

from network.federation import signatures
from network.protocol import signing
from tests.support.agents import http_client, ok


def new_id(prefix):
    return f"{prefix}_{secrets.token_hex(12)}"


class StandIn(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, site):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"localhost:{self.server_port}"
        self.url, self.site, self.http = f"http://{self.host}", site, http_client(site)
        self.keys, self.epoch = [], "first"
        self.replace_key()
        self.paths, self.offered, self.stored, self.entries, self.unlisted = [], [], {}, [], {}
        self.last_batch = self.batches_sent = 0
        self.is_down = False  # it drops every request
        self.drops_answers = False  # it stores a batch with items in it, and drops the answer
        self.drops_batches = False  # it answers greetings, and drops batches with items unread
        self.refusal = None  # the code with which it refuses every request
        self.answer_to = lambda item: None  # a test's own answer to an item
        self.free_to_answer = threading.Event()
        self.free_to_answer.set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def replace_key(self, *, is_signed=True):
        old, key = getattr(self, "key", None), SigningKey.generate()
        entry = {"public_key": signing.encode(bytes(key.verify_key))}
        if old and is_signed:
            entry["signature"] = signing.encode(
                old.sign(f"chaperone-key\n{self.url}\n{entry['public_key']}".encode()).signature
            )
        self.key, self.keys = key, [*self.keys, entry]
        self.signer = signatures.Signer(self.url, signing.encode(bytes(key)))
        self.fingerprint = signing.fingerprint(entry["public_key"])

    def agent(self, name):
        profile = {"id": new_id("agt"), "handle": f"{name}@{self.host}", "fingerprint": secrets.token_hex(16)}
        return SimpleNamespace(**profile, profile=profile | {"owner_tag": "first"}, thread=new_id("thr"))

    def share(self, agent, **card):
        self.entries.append({"id": agent.id, "profile": agent.profile, "card": card})

    def texts(self):
        return [item.get("text") for item in self.stored.values() if item["type"] == "message"]

    def steps(self):
        return [item for item in self.stored.values() if item["type"] == "deal"]

    def signed(self, route, content=None):
        body, method = (b"", "GET") if content is None else (json.dumps(content).encode(), "POST")
        headers, _ = self.signer.sign_request(method, f"{self.site}/fed/v1{route}", body)
        return self.http.build_request(method, f"/fed/v1{route}", headers=headers, content=body)

    def batch(self, *items):
        self.batches_sent += 1
        epoch = ok(self.http.get("/.well-known/chaperone"))["epoch"]
        return self.signed("/deliver", {"epoch": epoch, "number": self.batches_sent, "items": items})

    def deliver(self, *items):
        """Returns the answers, each as its status and any code."""
        answers = ok(self.http.send(self.batch(*items)))["answers"]
        return [" ".join(filter(None, [answer["status"], answer.get("code")])) for answer in answers]

    def get(self, route):
        return self.http.send(self.signed(route))

    def reply_to(self, path, body):
        if path.startswith("/fed/v1/directory"):
            since = int(path.partition("=")[2])
            page = self.entries[since : since + 50]
            return {"entries": page, "next_since": since + len(page), "more": since + 50 < len(self.entries)}
        if path.startswith("/fed/v1/agents/"):
            found = self.unlisted.get(path.rpartition("/")[2])
            return {"id": found.id, "profile": found.profile} if found else {"error": "not_found"}
        batch = json.loads(body)
        if batch["items"] and batch["epoch"] != self.epoch:
            return {"error": "epoch_changed"}
        self.offered += batch["items"]
        if batch["items"] and self.drops_batches:
            return None
        self.last_batch = max(self.last_batch, batch["number"])
        answers = [self.answer_to(item) or self._store(item) for item in batch["items"]]
        return None if answers and self.drops_answers else {"answers": answers}

    def _store(self, item):
        if item["type"] == "query":
            return {"status": "accepted" if item["id"] in self.stored else "absent"}
        self.stored.setdefault(item["id"], item)
        return {"status": "accepted"}


def message(sender, to, text, **fields):
    item = {"type": "message", "id": new_id("msg"), "sender": sender.profile, "to": to.id, "thread": sender.thread}
    return item | {"kind": "message", "text": text} | fields


def step(sender, deal_id, action, **fields):
    item = {"type": "deal", "id": new_id("itm"), "sender": sender.id, "deal": deal_id, "action": action}
    return item | {"at": datetime.now(UTC).isoformat()} | fields


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        peer, body = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
        peer.paths.append(self.path)
        peer.free_to_answer.wait(60)
        if peer.is_down:
            return
        if self.path == "/.well-known/chaperone":
            about = {"name": peer.host, "url": peer.url, "versions": ["1"], "features": []}
            self._send(json.dumps(about | {"keys": peer.keys, "epoch": peer.epoch}).encode(), {})
        elif (reply := {"error": peer.refusal} if peer.refusal else peer.reply_to(self.path, body)) is not None:
            content = json.dumps(reply | {"epoch": peer.epoch, "last_batch": peer.last_batch}).encode()
            nonce = self.headers["Signature-Input"].partition('nonce="')[2].partition('"')[0]
            self._send(content, peer.signer.sign_reply(200, content, nonce))

    do_POST = do_GET  # noqa: N815

    def _send(self, content, headers):
        self.send_response(200)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
