"""The programs around a deployment, each started by the test that uses it."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

import boto3
import psycopg
import pytest

from tests.support.processes import is_listening, unused_port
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


class SeaweedFS:
    """A real S3 server on loopback, with made-up credentials and one bucket."""

    def __init__(self, processes):
        weed, folder = program("weed"), processes.folder
        self.port, self.key, self.secret = unused_port(), secrets.token_hex(8), secrets.token_urlsafe(24) + "/+"
        keys = [{"accessKey": self.key, "secretKey": self.secret}]
        (folder / "s3.json").write_text(
            json.dumps({"identities": [{"name": "tests", "credentials": keys, "actions": ["Admin"]}]})
        )
        options = {"dir": folder, "ip": "127.0.0.1", "s3.config": "s3.json", "s3.port": self.port, "s3.port.iceberg": 0}
        options |= {f"{part}.port": unused_port() for part in ("master", "volume", "filer")}
        options |= {f"{part}.port.grpc": unused_port() for part in ("master", "volume", "filer", "s3")}
        options |= {"filer.localSocket": "filer.sock", "s3.localSocket": "s3.sock", "master.telemetry": "false"}
        options |= {"master.peers": "none", "master.volumeSizeLimitMB": 1024, "volume.minFreeSpace": 0}
        command = [weed, "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]
        self.process = processes.start(*command)
        eventually(lambda: is_listening(self.port) or self.process.poll() is not None, seconds=90)
        assert self.process.poll() is None, processes.log
        address = f"http://127.0.0.1:{self.port}"
        session = boto3.Session(self.key, self.secret, region_name="us-east-1")
        self.bucket = session.resource("s3", endpoint_url=address).create_bucket(Bucket="files")
        for _ in range(2):  # a new server stalls once, for longer than the product would wait, after its first write
            self.bucket.put_object(Key="first", Body=bytes(2**19))

    def url(self, folder=""):
        return f"s3+http://{self.key}:{quote(self.secret, safe='')}@127.0.0.1:{self.port}/files/{folder}"

    def keys_in(self, folder):
        return [each.key.removeprefix(f"{folder}/") for each in self.bucket.objects.filter(Prefix=f"{folder}/")]
