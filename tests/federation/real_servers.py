"""Real servers that are linked to each other, and a proxy that loses what passes between them."""

import random
import re
import threading
from collections import Counter
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from tests.support.agents import Agent
from tests.support.owners import Owner
from tests.support.processes import COMMAND, Processes, unused_port
from tests.support.waiting import eventually, together

LINKS = "/console/links/"


class Server(Processes):
    """A server with an administrator. With `database_url` it has Redis and a worker of its own too."""

    def __init__(self, stack, folder, *, database_url=None, behind_proxy=False, **settings):
        folder.mkdir(exist_ok=True)
        super().__init__(folder)
        stack.callback(self.end_all)
        self.proxy = LossyProxy(self.port) if behind_proxy else None
        self.public_url = f"http://127.0.0.1:{self.proxy.server_port}" if self.proxy else self.url
        self.host = self.public_url.removeprefix("http://")
        self.env |= {"CHAPERONE_URL": self.public_url, "CHAPERONE_ALLOW_PRIVATE_PEERS": "1", **settings}
        self.env.setdefault("CHAPERONE_LIMIT_SCALE", "100000")
        if database_url:
            self.redis(port := unused_port())
            self.env |= {"DATABASE_URL": database_url, "REDIS_URL": f"redis://127.0.0.1:{port}"}
        self.up()
        self.admin = self.new_owner()
        setup = self.log.partition("within a day: ")[2].split()[0].removeprefix(self.public_url)
        self.admin.press(setup, next(iter(self.admin.visit(setup).buttons())))
        self.fingerprint = self.admin.press(LINKS, "Turn linking on").main.find(id="own-fingerprint").get_text()

    def up(self):
        self.web = self.serve()
        self.worker = self.start(COMMAND, "worker", "--beat") if "REDIS_URL" in self.env else None

    def kill(self):
        for process in filter(None, (self.web, self.worker)):
            process.kill()
            process.wait()

    def new_owner(self):
        owner = Owner(self.url)
        owner.http.headers["Origin"] = self.public_url
        return owner.sign_up()

    def new_agent(self, handle=None, **rules):
        """Returns an owner, and an agent that may cross. Its `there` is how agents on other servers name it."""
        owner, agent = self.new_owner(), Agent(self.url, handle).join()
        agent.claim_url = agent.claim_url.removeprefix(self.public_url)
        owner.set_rules(owner.claim(agent), linked_servers="on", **rules)
        agent.there = SimpleNamespace(handle=f"{agent.handle}@{self.host}")
        return owner, agent

    def add(self, other):
        assert self.admin.press(LINKS, "Add link", url=other.public_url, fingerprint=other.fingerprint).status == 200

    def is_linked(self):
        return {label.get_text() for label in self.admin.visit(LINKS).main.select("#link-rows .label")} == {"Working"}

    def backlog(self):
        return int(re.search(r"([\d,]+) queued", self.admin.visit(LINKS).text)[1].replace(",", ""))

    def end_all(self):
        super().end_all()
        if self.proxy:
            self.proxy.shutdown()
            self.proxy.server_close()


def link(first, second):
    first.add(second)
    second.add(first)
    eventually(lambda: first.is_linked() and second.is_linked(), seconds=60)


def start_two(stack, folder, first=None, second=None):
    """Starts two servers side by side, which `stack` ends. `first` and `second` are the options of each."""
    return together(
        lambda: Server(stack, folder / "first", **first or {}), lambda: Server(stack, folder / "second", **second or {})
    )


def whole_inbox(agent):
    found, since = [], 0
    while page := agent.inbox(since):
        found, since = [*found, *page], page[-1]["seq"]
    return found


class LossyProxy(ThreadingHTTPServer):
    """Passes requests on. Of the batches of mail, it drops a share before the server gets them, and another after."""

    daemon_threads = True

    def __init__(self, port):
        super().__init__(("127.0.0.1", 0), _Forwarder)
        self.port, self.share, self.chance, self.dropped = port, 0, random.Random(1), Counter()
        self.is_down = False
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def drops(self, what, body):
        if is_dropped := b'"message"' in body and self.chance.random() < self.share:
            self.dropped[what] += 1
        return is_dropped


class _Forwarder(BaseHTTPRequestHandler):
    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.server.is_down or self.server.drops("requests", body):
            return
        with suppress(OSError, HTTPException), closing(HTTPConnection("127.0.0.1", self.server.port, 30)) as onward:
            onward.request(self.command, self.path, body or None, dict(self.headers))
            reply = onward.getresponse()
            content = reply.read()
            if not self.server.drops("answers", body):
                self.send_response_only(reply.status)
                for name, value in reply.getheaders():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(content)

    do_POST = do_GET  # noqa: N815
