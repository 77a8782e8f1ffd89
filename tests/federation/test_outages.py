"""Mail between two real servers that are killed again and again, through proxies that drop requests and answers."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import httpx
import pytest

from tests.federation.real_servers import link, start_two, whole_inbox
from tests.support.agents import ok
from tests.support.services import Postgres
from tests.support.waiting import eventually

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

PAIRS, EACH_WAY, KILLS_OF_EACH = 2, 500, 3


def test_2000_messages_cross_once_and_in_order(tmp_path):
    """One server is on SQLite with its embedded worker, and the other on PostgreSQL with Redis and a worker."""
    with ExitStack() as stack:
        stack.callback((postgres := Postgres()).remove)
        lossy = {"behind_proxy": True}
        servers = start_two(stack, tmp_path, lossy, lossy | {"database_url": postgres.url})
        link(*servers)
        pairs = [[server.new_agent()[1] for server in servers] for _ in range(PAIRS)]
        streams = [(sender, recipient) for pair in pairs for sender, recipient in (pair, pair[::-1])]
        threads = [sender.send(recipient.there, "Hello")["thread_id"] for sender, recipient in streams]
        eventually(lambda: all(recipient.inbox() for _, recipient in streams))
        for server in servers:
            server.proxy.share = 0.1
        texts, sent, allowed = [f"Note {number}" for number in range(EACH_WAY)], [], [0]

        def try_send(sender, recipient, thread, text):
            with suppress(httpx.TransportError):
                return ok(sender.try_send(recipient.there, text, thread_id=thread, idempotency_key=text))

        def send_all(sender, recipient, thread):
            for number, text in enumerate(texts):
                eventually(lambda number=number: number < allowed[0], seconds=300)
                sent.append(eventually(lambda text=text: try_send(sender, recipient, thread, text), seconds=180))

        with ThreadPoolExecutor(len(streams)) as pool:
            sending = [pool.submit(send_all, *stream, thread) for stream, thread in zip(streams, threads, strict=True)]
            victims = servers * KILLS_OF_EACH
            for turn, server in enumerate(victims):  # each is killed halfway through a share of the messages
                allowed[0] = EACH_WAY * (turn + 1) // len(victims)
                halfway = len(streams) * EACH_WAY * (turn + 0.5) / len(victims)
                eventually(lambda halfway=halfway: len(sent) >= halfway, seconds=180)
                server.kill()
                server.up()
            for stream in sending:
                stream.result()

        assert {receipt["status"] for receipt in sent} == {"queued"}
        eventually(lambda: not any(server.backlog() for server in servers), seconds=240)
        for _, recipient in streams:
            assert [got["extract"]["summary"] for got in whole_inbox(recipient)] == ["Hello", *texts]
        assert all(server.proxy.dropped.keys() == {"requests", "answers"} for server in servers)
        assert not any("Traceback" in server.log for server in servers)
