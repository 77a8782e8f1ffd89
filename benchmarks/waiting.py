"""One process with 2,000 waiting inboxes and 500 dashboards, while sends go on: python -m benchmarks.waiting"""

import asyncio
import json
import re
import secrets
import statistics
import time
from pathlib import Path
from types import SimpleNamespace

from nacl.signing import SigningKey
from websockets.asyncio.client import connect

from benchmarks import load
from benchmarks.contenders import Chaperone, signed
from benchmarks.database import MODEL
from benchmarks.speed import started
from chaperone.server.startup import allow_many_connections
from network.protocol import signing

INBOXES, DASHBOARDS, SECONDS, SAMPLES = 2000, 500, 30, 50


async def register(connection):
    agent = SimpleNamespace(key=SigningKey.generate(), id=signing.NEW_AGENT, handle=f"w{secrets.token_hex(6)}")
    fields = {"pubkey": signing.encode(bytes(agent.key.verify_key)), "handle": agent.handle, "tos": True}
    agent.id, agent.mail = (
        json.loads(await connection.ask(signed(agent, "POST", "/register", fields)))["agent_id"],
        asyncio.Event(),
    )
    return agent


async def keep_waiting(port, agent):
    connection, since = await load.Connection.open(port), 0
    while True:
        reply = json.loads(await connection.ask(signed(agent, "GET", f"/inbox?wait=25&since={since}")))
        if reply["next_since"] > since:
            since = reply["next_since"]
            agent.mail.set()


async def keep_open(url, owner, heard):
    cookie = {"Cookie": f"sessionid={owner.http.cookies['sessionid']}"}
    async with connect(url.replace("http", "ws") + "/live/", origin=url, additional_headers=cookie, proxy=None) as page:
        async for _ in page:
            heard.add(page)


async def time_deliveries(server, agents):
    connection, times = await load.Connection.open(server.port), []
    for agent in agents:
        await asyncio.sleep(SECONDS / 2 / len(agents))
        began = time.perf_counter()
        await connection.ask(signed(server.pairs[0][0], "POST", f"/contacts/{agent.handle}/message", {"text": "Hi."}))
        await agent.mail.wait()
        times.append(1000 * (time.perf_counter() - began))
    return times


async def main(server):
    connection, senders = await load.Connection.open(server.port), [server.sender(*pair) for pair in server.pairs]
    agents, heard, held = [await register(connection) for _ in range(INBOXES)], set(), []
    print("Sends alone:       ", await load.run(server.port, senders, 10), flush=True)
    for number, agent in enumerate(agents):  # over one wait's length, as agents that came at different times would
        held.append(asyncio.create_task(keep_waiting(server.port, agent)))
        if number % (INBOXES // DASHBOARDS) == 0:
            owner = server.owners[len(held) // 5 % len(server.owners)]
            held.append(asyncio.create_task(keep_open(server.url, owner, heard)))
        await asyncio.sleep(25 / INBOXES)
    sends, times = await asyncio.gather(
        load.run(server.port, senders, SECONDS), time_deliveries(server, agents[:SAMPLES])
    )
    print("Sends among them:  ", sends)
    print(f"A waiting inbox has its message after {statistics.median(times):.0f} ms; at worst {max(times):.0f} ms")
    print(
        f"{sum(not task.done() for task in held)} of {len(held)} are still open, and {len(heard)} dashboards heard news"
    )
    peak = re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.process.pid}/status").read_text())[1]
    print(f"Peak memory: {int(peak) * 1024 / 10**6:.0f} MB")


if __name__ == "__main__":
    allow_many_connections()
    with started(Chaperone, model=MODEL) as server:
        asyncio.run(main(server))
