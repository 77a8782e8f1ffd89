import itertools
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.agents import Agent, error, ok
from tests.support.waiting import eventually

pytestmark = pytest.mark.one_database


def test_a_kill_in_mid_flow_loses_and_doubles_nothing(processes):
    server = processes.serve(CHAPERONE_LIMIT_SCALE="100")
    ada, bob = (Agent(processes.url).join() for _ in range(2))
    spent = ada.signed("GET", "/me")
    link = ok(ada.http.send(spent))["claim_url"]
    numbers, tried, acknowledged = itertools.count(), [], {}

    def send(number):
        return ada.send(bob, f"Note {number}", idempotency_key=str(number))["message_id"]

    def keep_sending():
        with pytest.raises(httpx.TransportError):  # noqa: PT012
            for number in numbers:
                tried.append(number)
                acknowledged[number] = send(number)

    with ThreadPoolExecutor(4) as pool:
        senders = [pool.submit(keep_sending) for _ in range(4)]
        eventually(lambda: len(acknowledged) >= 20)
        server.kill()
        for sender in senders:
            sender.result()
    processes.serve(CHAPERONE_LIMIT_SCALE="100")

    assert set(acknowledged.values()) <= {message["id"] for message in bob.inbox()}
    retried = {number: send(number) for number in tried}
    assert acknowledged.items() <= retried.items()
    assert sorted(bob.summaries()) == sorted(f"Note {number}" for number in tried)
    assert error(ada.http.send(spent)) == "401 replayed_nonce"
    assert ok(ada.get("/me"))["claim_url"] == link
