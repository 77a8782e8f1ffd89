"""Agents that keep writing and reading through a fault, and retry as the protocol tells them to."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from copy import copy

import httpx

from tests.support.agents import Agent, http_client, ok, unwrapped
from tests.support.waiting import eventually


def at(url, agent):
    """The same agent, talking to another process."""
    twin = copy(agent)
    twin.http = http_client(url)
    return twin


class Traffic:
    def __init__(self, *urls):
        self.reader, self.acknowledged, self.read, self.refusals = Agent(urls[0]).join(), [], [], []
        self._writers = [at(url, Agent(urls[0]).join()) for url in urls * 2]
        self._readers = itertools.cycle([at(url, self.reader) for url in urls])
        self._numbers, self._since, self._over = itertools.count(), 0, threading.Event()

    @contextmanager
    def flowing(self):
        """Afterwards, the reader's cursor must have met every acknowledged message once, and no other."""
        with ThreadPoolExecutor(len(self._writers) + 1) as pool:
            jobs = [*(pool.submit(self._write, writer) for writer in self._writers), pool.submit(self._follow)]
            try:
                self.goes_on()
                yield self
                self.goes_on()
            finally:
                self._over.set()
            for job in jobs:
                job.result()
        while self._read_page():
            pass
        assert sorted(self.read) == sorted(self.acknowledged)

    def goes_on(self):
        count = len(self.acknowledged) + 12
        eventually(lambda: len(self.acknowledged) >= count)

    def _write(self, writer):
        while not self._over.wait(0.02):
            number = next(self._numbers)
            response = self._until_answered(writer.try_send, self.reader, f"Note {number}", idempotency_key=str(number))
            self.acknowledged.append((ok(response)["message_id"], f"Note {number}"))

    def _follow(self):
        while not self._over.wait(0.05):
            self._read_page()

    def _read_page(self):
        response = self._until_answered(lambda: next(self._readers).get(f"/inbox?since={self._since}"))
        page, self._since = unwrapped(response)["messages"], response.json()["next_since"]
        self.read += [(message["id"], message["extract"]["summary"]) for message in page]
        return page

    def _until_answered(self, ask, *arguments, **fields):
        def answer():
            try:
                response = ask(*arguments, **fields)
            except httpx.TransportError:
                response = None
            # A proxy repeats a read whose web process was killed, and the first try may have spent its nonce.
            if response and response.status_code not in (502, 503) and b'"replayed_nonce"' not in response.content:
                return response
            self.refusals.append(response)
            time.sleep(0.1)
            return None

        return eventually(answer, seconds=60)
