"""The far ends of alerts, all on loopback, and a way to move the clocks in the rows."""

import base64
import json
import secrets
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import http_ece
from celery import current_app
from celery.signals import task_postrun
from celery.worker import state as worker_state
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from django.utils import timezone

from network.models.alerts import Alert, Channel
from network.queries import alerts
from tests.support.waiting import eventually

PAGE = "/account/alerts/"

_finished = set()


@dataclass(frozen=True)
class Received:
    path: str
    headers: dict
    body: bytes

    @property
    def payload(self):
        return json.loads(self.body)

    @property
    def data(self):
        return self.payload["data"]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append(Received(self.path, dict(self.headers), body))
        self.server.answer(self)

    def log_message(self, *_):
        pass


class Endpoint(ThreadingHTTPServer):
    """A webhook's receiver or a push service. While `may_answer` is cleared, it keeps its callers waiting."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http://127.0.0.1:{self.server_port}/hook"
        self.received, self.status, self.connections = [], 204, 0
        self.may_answer = threading.Event()
        self.may_answer.set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def verify_request(self, *_):
        self.connections += 1
        return True

    def answer(self, handler):
        self.may_answer.wait()
        handler.send_response(self.status)
        handler.send_header("Location", f"{self.url}/elsewhere")
        handler.end_headers()

    def handle_error(self, *_):
        """Callers hang up on purpose."""

    def close(self):
        self.may_answer.set()
        self.shutdown()
        self.server_close()


class Device:
    """A browser's side of a push subscription."""

    def __init__(self, endpoint):
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), secrets.token_bytes(16)
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        self.fields = {"endpoint": endpoint, "p256dh": _encode(point), "auth": _encode(self._auth), "name": "A phone"}

    def read(self, push):
        return json.loads(http_ece.decrypt(push.body, private_key=self._key, auth_secret=self._auth))


def add_webhook(owner, url):
    return owner.press(PAGE, "Add webhook", address=url)


def add_device(owner, device, **changed):
    return owner.press(PAGE, "Add this device", **device.fields | changed)


@task_postrun.connect
def _note_finished(task_id, **_):
    _finished.add(task_id)


def beat():
    return current_app.send_task("network.tasks.send_alerts")


def settle():
    """Does as beat would, and waits until the worker has done all that is due."""

    def is_done():
        due = (alerts.unannounced(), alerts.needing_reminder(), alerts.due_digests(), alerts.due_channels())
        leased = Channel.objects.filter(leased_until__gt=timezone.now())
        return not any(rows.exists() for rows in (*due, leased)) and not worker_state.active_requests

    run = beat()
    eventually(lambda: run.id in _finished and is_done())


def skip_the_wait():
    """Ends every burst and brings every retry forward."""
    settle()
    Channel.objects.update(quiet_until=timezone.now())
    settle()


def nothing_is_queued():
    return not Alert.objects.exists()


def _encode(raw):
    return base64.urlsafe_b64encode(raw).decode().rstrip("=")
