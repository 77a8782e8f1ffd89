"""A server that stands in front of the real one, and misbehaves as it is told."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.agents import http_client


class Meddler(ThreadingHTTPServer):
    """A fault is given a function that passes the request on. It returns a status, a body and headers, or nothing."""

    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.upstream = f"http://127.0.0.1:{self.server_port}", http_client(upstream)
        self.faults, self.seen, self.over = {}, [], threading.Event()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def once(self, path_end, fault):
        def first_time(pass_on):
            del self.faults[path_end]
            return fault(pass_on)

        self.faults[path_end] = first_time

    def fall_silent(self, pass_on):
        pass_on()
        self.over.wait()

    def requests_to(self, path_end):
        return [body for path, body in self.seen if path.endswith(path_end)]

    def stop(self):
        self.over.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path, body = self.path.partition("?")[0], self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append((path, body.decode()))

        def pass_on():
            headers = {name: value for name, value in self.headers.items() if name != "Host"}
            response = self.server.upstream.request(self.command, self.path, content=body, headers=headers)
            return response.status_code, response.json(), {}

        fault = next((fault for end, fault in self.server.faults.items() if path.endswith(end)), None)
        if answer := fault(pass_on) if fault else pass_on():
            self._answer(*answer)

    do_POST = do_PUT = do_DELETE = do_GET  # noqa: N815

    def _answer(self, status, reply, headers):
        content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        with suppress(OSError):
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass
