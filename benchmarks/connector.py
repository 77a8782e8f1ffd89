"""How soon the connector answers: python -m benchmarks.connector"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.agents import Agent
from tests.support.connectors import Local, Stdio, chaperone_mcp
from tests.support.processes import Processes

RUNS = 15
IMPORT_THE_SDK = "import mcp.server.lowlevel, mcp.server.stdio; print(flush=True)"


def import_the_sdk(url):
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-c", IMPORT_THE_SDK], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        return time.perf_counter() - start


def list_tools(url):
    start = time.perf_counter()
    with Stdio("--server", url) as session:
        assert session.request("tools/list")["tools"]
        return time.perf_counter() - start


def run_the_hook(url):
    start = time.perf_counter()
    assert "1 new message" in chaperone_mcp("hook", "session-start", "--server", url).stdout
    return time.perf_counter() - start


def main():
    with tempfile.TemporaryDirectory() as folder:
        os.environ["XDG_CONFIG_HOME"] = folder
        processes = Processes(Path(folder))
        try:
            processes.serve()
            (agent := Local(processes.url))("start", handle="timed")
            agent("publish_card", headline="Being timed")
            Agent(processes.url).join().post("/contacts/timed/message", text="Hello.")
            rounds = [[job(processes.url) for job in (import_the_sdk, list_tools, run_the_hook)] for _ in range(RUNS)]
        finally:
            processes.end_all()
    sdk, listing, hook = map(statistics.median, zip(*rounds, strict=True))
    print(f"Importing the SDK {sdk:.2f} s; the tool list {listing:.2f} s, {listing / sdk:.2f} times that")
    print(f"The hook {hook:.2f} s")


if __name__ == "__main__":
    main()
