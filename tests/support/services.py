"""The programs around a deployment, each started by the test that uses it."""

import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import psycopg
import pytest

from tests.support.processes import unused_port
from tests.support.waiting import eventually


def program(name):
    debians = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    if found := shutil.which(name, path=os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, debians)])):
        return found
    return pytest.skip(f"needs {name}, which is not on the PATH")


class Postgres:
    """A server with its own defaults, which may be crashed and started again."""

    def __init__(self):
        initdb, self._port, self._folder = program("initdb"), unused_port(), tempfile.mkdtemp()
        self._options = {"cwd": "/", "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if os.getuid() == 0:  # it refuses to run as root
            self._options["user"] = "nobody"
            shutil.chown(self._folder, "nobody")
        plain = ["-U", "chaperone", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([initdb, "-D", self._folder, *plain], check=True, **self._options)
        self.url = f"postgres://chaperone@127.0.0.1:{self._port}/postgres"
        self.start()

    def start(self):
        command = [program("postgres"), "-D", self._folder, "-h", "127.0.0.1", "-p", str(self._port), "-k", ""]
        self._process = subprocess.Popen(command, **self._options)
        eventually(self.connect).close()

    def connect(self):
        with suppress(psycopg.OperationalError):
            return psycopg.connect(self.url, autocommit=True)

    def new_database(self, name):
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url.removesuffix("postgres") + name

    def crash(self):
        self._process.send_signal(signal.SIGQUIT)
        self._process.wait()

    def remove(self):
        self.crash()
        shutil.rmtree(self._folder)
