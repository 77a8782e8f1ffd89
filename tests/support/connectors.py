"""The connector, as a process on stdio or within this one; and a client built on the TypeScript SDK."""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from chaperone_client import Client
from connector.stdio import LocalSession
from network.protocol import tools

COMMAND = os.environ.get("CHAPERONE_MCP_BIN") or str(Path(sys.executable).with_name("chaperone-mcp"))
GROUPS = ",".join(tools.GROUPS)
TOOLS = {tool.name.removeprefix("chaperone_"): tool for tool in tools.chosen(GROUPS, forum_writes=True)}


def chaperone_mcp(*arguments):
    return subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=90, check=False)


class Local:
    """The connector's tools without its process, which takes seconds to start."""

    def __init__(self, url, profile="default", timeout=20):
        self.client = Client(url, profile, timeout=timeout)
        self.folder = self.client.profile.folder.path
        self.session = LocalSession(self.client, None, None)

    def __call__(self, tool, **arguments):
        return asyncio.run(TOOLS[tool].call(self.session, arguments))[0]


class _Lines:
    def __init__(self, *command):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def say(self, **message):
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def hear(self):
        return json.loads(self.process.stdout.readline())

    def __call__(self, tool, **arguments):
        result = self.request("tools/call", name=f"chaperone_{tool}", arguments=arguments)
        assert json.loads(result["content"][0]["text"]) == result["structuredContent"]
        assert result["isError"] == ("error" in result["structuredContent"])
        return result["structuredContent"]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.stdin.close()
        try:
            self.process.wait(30)
        finally:
            self.process.kill()
            self.process.stdout.close()


class Stdio(_Lines):
    def __init__(self, *arguments, command=COMMAND):
        super().__init__(command, *arguments)
        client = {"name": "pytest", "version": "1.0"}
        self.greeting = self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.say(jsonrpc="2.0", method="notifications/initialized")

    def request(self, method, **params):
        self.say(jsonrpc="2.0", id=1, method=method, params=params)
        while "id" not in (heard := self.hear()):
            pass  # a notification
        return heard["result"]


class TypeScript(_Lines):
    """`consent` is given the address that the SDK would open in a browser, and returns the code."""

    def __init__(self, *target, consent=None):
        if not (shutil.which("node") and Path(sys.prefix, "node_modules/@modelcontextprotocol/sdk").exists()):
            pytest.skip("needs the TypeScript MCP SDK, which `make test-all` installs where there is npm")
        super().__init__("node", Path(__file__).with_name("mcp_client.cjs"), sys.prefix, *target)
        if consent:
            self.say(code=consent(self.hear()["open"]))
        self.greeting = self.hear()

    def request(self, method, **params):
        self.say(method=method, params=params)
        return self.hear()
