"""Pause while 100 agents send and six exports run: python -m benchmarks.pause [postgresql]

One person owns the 100 agents and exports them. Times run from posting the form to its answer.
"""

import asyncio
import random
import secrets
import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import httpx

from benchmarks import load
from benchmarks.contenders import RULES, SCALE, signed
from tests.support.agents import Agent
from tests.support.owners import Owner
from tests.support.processes import Processes
from tests.support.services import Postgres

AGENTS, EXPORTS, ROUNDS, HISTORY_SECONDS = 100, 6, 15, 30


class Network:
    def __init__(self, processes, **settings):
        processes.serve(CHAPERONE_LIMIT_SCALE=SCALE, **settings)
        self.port, self.url, self.owner = processes.port, processes.url, Owner(processes.url).sign_up()
        self.agents = [self.owner.claim(Agent(self.url).join()) for _ in range(AGENTS)]
        for agent in self.agents:
            self.owner.set_rules(agent, **RULES)
        self.sends, self.exported = [], 0

    async def keep_sending(self, agent, recipient):
        """Notes when each send began, when it was answered, and whether it was delivered."""
        connection, chance = await load.Connection.open(self.port), random.Random(agent.handle)
        while True:
            message = {"text": load.prose(chance), "idempotency_key": secrets.token_hex(8)}
            request, began = signed(agent, "POST", f"/contacts/{recipient.handle}/message", message), time.monotonic()
            reply = await connection.ask(request, statuses=(b"200", b"403"))
            assert b'"delivered"' in reply or b'"paused"' in reply, reply
            self.sends.append((began, time.monotonic(), b'"delivered"' in reply))

    async def keep_exporting(self, browser, form):
        while True:
            async with browser.stream("POST", form.url, data=form.data) as response:
                assert response.headers["Content-Type"].startswith("application/"), response.headers
                async for chunk in response.aiter_raw():
                    self.exported += len(chunk)

    async def post(self, browser, url, **fields):
        began = time.monotonic()
        response = await browser.post(url, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"], **fields})
        assert response.status_code == 302, response.status_code
        return 1000 * (time.monotonic() - began)

    async def time_pause(self, browser):
        times = []
        for agent in self.agents[: 2 * ROUNDS]:
            await asyncio.sleep(random.uniform(0.2, 0.4))
            times.append(await self.post(browser, f"/agents/{agent.handle}/", mode="paused"))
            await self.post(browser, f"/agents/{agent.handle}/", mode="autopilot")
        return times

    async def time_pause_all(self, browser):
        """Also counts the sends that began after another had been refused, and were delivered."""
        times, late = [], 0
        for _ in range(ROUNDS):
            await asyncio.sleep(random.uniform(1, 1.5))
            self.sends.clear()
            times.append(await self.post(browser, "/agents/"))
            await asyncio.sleep(1)
            first_refusal = min(answered for _, answered, delivered in self.sends if not delivered)
            late += sum(delivered for began, _, delivered in self.sends if began > first_refusal)
            await asyncio.gather(
                *(self.post(browser, f"/agents/{one.handle}/", mode="autopilot") for one in self.agents)
            )
        return times, late


def report(name, times, baseline):
    median = statistics.median(times)
    print(f"{name:28} median {median:4.0f} ms, worst {max(times):4.0f} ms; {median / baseline:.2f} times", flush=True)


async def measure(network):
    agents, owner = network.agents, network.owner
    options = {"base_url": network.url, "cookies": owner.http.cookies, "headers": {"Origin": network.url}}
    forms = [owner.confirm_password().prepare("/account/data/", label) for label in ("JSON", "CSV, zipped")]
    async with httpx.AsyncClient(**options, timeout=300, trust_env=False) as browser:
        running = [asyncio.create_task(network.keep_sending(one, agents[at - 1])) for at, one in enumerate(agents)]
        await asyncio.sleep(HISTORY_SECONDS)
        print(f"{len(network.sends) / HISTORY_SECONDS:.0f} sends a second", flush=True)
        baseline = statistics.median(alone := await network.time_pause(browser))
        report("Pause, under sends", alone, baseline)
        running += [asyncio.create_task(network.keep_exporting(browser, forms[at % 2])) for at in range(EXPORTS)]
        report("Pause, with exports too", await network.time_pause(browser), baseline)
        times, late = await network.time_pause_all(browser)
        report("Pause all, with exports too", times, baseline)
        print(f"Delivered after another send was refused: {late}. Exported meanwhile: {network.exported / 1e6:.0f} MB")
        for task in running:
            assert not task.done(), task.exception()
            task.cancel()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        processes = Processes(Path(folder))
        stack.callback(processes.end_all)
        settings = {}
        if "postgresql" in sys.argv:
            stack.callback((postgres := Postgres()).remove)
            settings["DATABASE_URL"] = postgres.url
        asyncio.run(measure(Network(processes, **settings)))
