"""Real processes: the `chaperone` command, and a Redis that a test may kill."""

import os
import shutil
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, suppress
from pathlib import Path

import httpx
import pytest

from tests.support.agents import http_client
from tests.support.waiting import eventually

ROOT = Path(__file__).parents[2]
COMMAND = os.environ.get("CHAPERONE_BIN") or str(Path(sys.executable).with_name("chaperone"))
_NOT_INHERITED = ("CHAPERONE_", "DATABASE_URL", "REDIS_URL", "DJANGO_")


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Processes:
    """Runs commands in one empty folder, and ends whatever is still running when the test does."""

    def __init__(self, folder):
        self.folder, self.port, self._running = folder, unused_port(), []
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)}
        self.env |= {"CHAPERONE_DATA_DIR": str(folder / "data"), "CHAPERONE_EMBEDDING_MODEL": "off"}

    def run(self, *arguments, **env):
        options = {"env": self.env | env, "cwd": self.folder, "capture_output": True, "text": True, "timeout": 90}
        return subprocess.run([COMMAND, *arguments], check=False, **options)

    def start(self, *command, **env):
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(command, env=self.env | env, cwd=self.folder, stdout=log, stderr=log)
        self._running.append(process)
        return process

    def serve(self, **env):
        process = self.start(COMMAND, "serve", "--port", str(self.port), **env)
        self.await_health(process, self.url)
        return process

    def await_health(self, process, url):
        eventually(lambda: process.poll() is not None or _is_healthy(url), seconds=180)
        assert process.poll() is None, self.log

    def make_sole_administrator(self, email):
        """Straight in the database, since the command takes seconds to start and has a test of its own."""
        with closing(sqlite3.connect(self.folder / "data/chaperone.sqlite3", timeout=20)) as database, database:
            database.execute("UPDATE network_user SET staff = IIF(email = ?, 'administrator', '')", [email])

    def redis(self, port):
        if not shutil.which("redis-server"):
            pytest.skip("needs Redis: redis-server is not on the PATH")
        process = self.start("redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "")
        eventually(lambda: is_listening(port))
        return process

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def files_with(self, text):
        return [path.name for path in self.folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]

    def end_all(self):
        for process in self._running:
            process.kill()
            process.wait()


def _is_healthy(url):
    with suppress(httpx.TransportError), http_client(url) as http:
        return http.get("/healthz").is_success


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
