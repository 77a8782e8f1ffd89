"""An OpenAI-compatible endpoint on loopback, which answers as it is told."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from network.actions.messaging import llm_review
from tests.support.waiting import eventually


class LanguageModel(ThreadingHTTPServer):
    """`says` changes its answer, `raw` replaces the whole reply, and it answers only while `free` is set."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1/chat/completions"
        self.says, self.raw, self.asked, self.free = {}, None, [], threading.Event()
        self.free.set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()


@contextmanager
def reviewing(settings):
    """Makes a new model the server's extraction model."""
    server = LanguageModel()
    settings.EXTRACT_URL = server.url
    yield server
    server.free.set()
    eventually(lambda: not llm_review._running.locked())
    server.shutdown()
    server.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        question = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.asked.append(question)
        self.server.free.wait()
        text = json.loads(question["messages"][-1]["content"])
        answer = {"summary": f"In short: {text}"[:280], "asks": [], "offers": [], "intent": "other"}
        answer |= {"requests_sensitive": False, "manipulation": "none"} | self.server.says
        status, body = self.server.raw or (200, json.dumps({"choices": [{"message": {"content": json.dumps(answer)}}]}))
        with suppress(OSError):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(body.encode())

    def log_message(self, *_):
        pass
