"""Sends and inbox reads beside Synapse: make bench [ARGS="sqlite"]"""

import argparse
import asyncio
import statistics
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks import load
from benchmarks.contenders import Chaperone, Synapse
from tests.support.processes import Processes
from tests.support.services import Postgres

CONNECTIONS, ROUNDS, SECONDS = 16, 5, 5
DATABASES = ("sqlite", "postgresql")


@contextmanager
def started(contender, *arguments, **options):
    with tempfile.TemporaryDirectory() as folder:
        processes = Processes(Path(folder))
        try:
            yield contender(processes, CONNECTIONS, *arguments, **options)
        finally:
            processes.end_all()


def measure(server, role, seconds=SECONDS):
    return asyncio.run(load.run(server.port, [getattr(server, role)(*pair) for pair in server.pairs], seconds))


def compare(role, **servers):
    """They take turns, so that a machine whose speed drifts is fair to both."""
    for server in servers.values():
        measure(server, role, 2)  # to warm up
    rounds = [[measure(server, role) for server in servers.values()] for _ in range(ROUNDS)]
    for name, results in zip(servers, zip(*rounds, strict=True), strict=True):
        medians = (statistics.median(getattr(one, figure) for one in results) for figure in ("rate", "p50", "p99"))
        print(f"  {name:10} {load.Result(*medians)}; worst p99 {max(one.p99 for one in results):.0f} ms", flush=True)
    ratios = [first.rate / second.rate for first, second in rounds]
    print(f"  ratio      {statistics.median(ratios):5.2f}, from {min(ratios):.2f} to {max(ratios):.2f}", flush=True)


def main(python, database):
    with ExitStack() as stack:
        urls = [None, None]
        if database == "postgresql":
            stack.callback((postgres := Postgres()).remove)
            urls = [postgres.new_database(name) for name in ("ours", "theirs")]
        ours = stack.enter_context(started(Chaperone, urls[0]))
        theirs = stack.enter_context(started(Synapse, urls[1], python=python))
        for what, role in (("Sends", "sender"), ("Reads of 20", "reader")):
            print(f"{what} on {database}, medians of {ROUNDS} rounds of {SECONDS} s:")
            compare(role, Chaperone=ours, Synapse=theirs)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("python", type=lambda path: str(Path(path).absolute()))
    parser.add_argument("database", nargs="?", choices=DATABASES)
    options = parser.parse_args()
    for database in [options.database] if options.database else DATABASES:
        main(options.python, database)
