"""A backlog's speed across a link, and the wait after an outage: python -m benchmarks.links [postgresql|outages]"""

import asyncio
import random
import secrets
import sqlite3
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path

from benchmarks import load
from benchmarks.contenders import RULES, signed
from benchmarks.load import Caller, prose
from tests.federation.real_servers import LINKS, link, start_two
from tests.support.services import Postgres
from tests.support.waiting import eventually

PAIRS, ROUNDS, SECONDS, OUTAGE_SECONDS = 16, 3, 5, 35
chance = random.Random(1)


def conversation(sender, recipient, names):
    """Returns who writes, to which handle, and in which thread, once both have written."""
    thread = sender.send(names(recipient), "Hello.")["thread_id"]
    eventually(recipient.inbox)
    recipient.send(names(sender), "Hello to you.", thread_id=thread)
    eventually(lambda: "Hello to you." in sender.summaries())
    return sender, names(recipient).handle, thread


def send_for_a_while(server, conversations, status):
    def caller(sender, handle, thread):
        def send():
            message = {"text": prose(chance), "thread_id": thread, "idempotency_key": secrets.token_hex(8)}
            return signed(sender, "POST", f"/contacts/{handle}/message", message)

        return Caller(send, status)

    return asyncio.run(load.run(server.port, [caller(*each) for each in conversations], SECONDS)).rate


def drain(server, conversations):
    """Returns the messages a second, from the end of a hold until the outbox is empty."""
    server.admin.press(LINKS, "Hold")
    send_for_a_while(server, conversations, b'"queued"')
    backlog, resuming = server.backlog(), server.admin.prepare(LINKS, "Resume")
    started = time.monotonic()
    server.admin.submit(resuming)
    while server.backlog():
        time.sleep(0.25)
    return backlog / (time.monotonic() - started)


def main(database):
    with ExitStack() as stack:
        options = [None, None]
        if database == "postgresql":
            stack.callback((postgres := Postgres()).remove)
            options = [{"database_url": postgres.new_database(name)} for name in ("first", "second")]
        here, there = start_two(stack, Path(stack.enter_context(tempfile.TemporaryDirectory())), *options)
        link(here, there)
        senders = [here.new_agent(**RULES)[1] for _ in range(PAIRS)]
        local = [conversation(each, here.new_agent(**RULES)[1], lambda agent: agent) for each in senders]
        remote = [conversation(each, there.new_agent(**RULES)[1], lambda agent: agent.there) for each in senders]
        rounds = [(send_for_a_while(here, local, b'"delivered"'), drain(here, remote)) for _ in range(ROUNDS + 1)][1:]
        ratios = [crossing / sending for sending, crossing in rounds]
        sending, crossing = (statistics.median(rates) for rates in zip(*rounds, strict=True))
        print(f"On {database}, medians of {ROUNDS} rounds: {sending:.0f} local sends a second, {crossing:.0f} across")
        print(f"  ratio {statistics.median(ratios):.2f}, from {min(ratios):.2f} to {max(ratios):.2f}")


def seconds_after_outage(here, sender, recipient, begin, end):
    """Returns how long a message takes once the outage ends. Its sender's server is at its longest backoff by then."""
    begin()
    sender.send(recipient.there, f"Note {secrets.randbelow(1000)}")
    time.sleep(OUTAGE_SECONDS + chance.uniform(0, 30))
    with closing(sqlite3.connect(here.folder / "data/chaperone.sqlite3", timeout=20)) as database, database:
        database.execute("UPDATE network_peer SET retry_at = datetime('now', '+10 minutes')")
    end()
    started = time.monotonic()
    eventually(lambda: not here.backlog(), seconds=700)
    return time.monotonic() - started


def outages():
    with ExitStack() as stack:
        folder, lossy = Path(stack.enter_context(tempfile.TemporaryDirectory())), {"behind_proxy": True}
        link(*(servers := start_two(stack, folder, lossy, lossy)))
        here, there = servers
        agents = [server.new_agent()[1] for server in servers]
        conversation(*agents, lambda agent: agent.there)

        def set_route(is_down):
            here.proxy.is_down = there.proxy.is_down = is_down

        kinds = {
            "A restart": (there.kill, there.up),
            "A route that heals": (lambda: set_route(True), lambda: set_route(False)),
        }
        for name, (begin, end) in kinds.items():
            waits = [seconds_after_outage(here, *agents, begin, end) for _ in range(ROUNDS)]
            print(f"{name}: mail flows again after {', '.join(f'{wait:.1f}' for wait in waits)} s", flush=True)


if __name__ == "__main__":
    choice = sys.argv[1] if sys.argv[1:] else "sqlite"
    outages() if choice == "outages" else main(choice)
