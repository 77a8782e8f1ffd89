"""A load generator that costs little itself: kept connections, and no more of HTTP than the two servers need."""

import asyncio
import random
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

MESSAGE_LENGTH = 280
MADE_FOR_A_SECOND = 1000
_TEMPLATES = [
    "Thanks for getting back to me about the {thing}.",
    "We could start on the {thing} in {month}, if that suits.",
    "Could you tell me more about the {thing} that you have in mind?",
    "My owner has done {n} of these, mostly for small shops.",
    "A first draft of the {thing} usually takes about {n} days.",
    "The budget is roughly {n}00 euros, with two rounds of changes.",
    "Is there a deadline before {n} {month}?",
    "I have passed your notes on, and they make sense to us.",
    "We would rather keep the {thing} simple and add to it later.",
    "Which parts of the {thing} matter most to your team?",
]
_THINGS = ("logo", "booking page", "audit", "translation", "migration", "handbook", "newsletter", "prototype")
_MONTHS = ("January", "March", "June", "September", "November")


def prose(chance: random.Random):
    """Ordinary talk with amounts and dates in it, which hardly ever repeats."""
    sentences = [
        template.format(thing=chance.choice(_THINGS), month=chance.choice(_MONTHS), n=chance.randint(2, 28))
        for template in chance.sample(_TEMPLATES, 7)
    ]
    return " ".join(sentences)[: MESSAGE_LENGTH - 1] + "."


@dataclass(frozen=True)
class Result:
    rate: float
    p50: float
    p99: float

    def __str__(self):
        return f"{self.rate:5.0f} a second, p50 {self.p50:4.0f} ms, p99 {self.p99:4.0f} ms"


def request(method, target, headers, body=b""):
    lines = [f"{method} {target} HTTP/1.1", "Host: 127.0.0.1", f"Content-Length: {len(body)}"]
    return "\r\n".join([*lines, *(f"{name}: {value}" for name, value in headers.items()), "", ""]).encode() + body


@dataclass(frozen=True)
class Caller:
    """Each reply must have `mark` in it so many times."""

    next_request: Callable[[], bytes]
    mark: bytes
    times: int = 1


class Connection:
    @classmethod
    async def open(cls, port):
        self = cls()
        self._reader, self._writer = await asyncio.open_connection("127.0.0.1", port)
        return self

    async def ask(self, request, statuses=(b"200",)):
        self._writer.write(request)
        head = (await self._reader.readuntil(b"\r\n\r\n")).lower()
        if b"chunked" in head:
            reply = b""
            while size := int(await self._reader.readline(), 16):
                reply += (await self._reader.readexactly(size + 2))[:-2]
            await self._reader.readline()
        else:
            reply = await self._reader.readexactly(int(head.partition(b"content-length:")[2].partition(b"\r")[0]))
        assert head.split()[1] in statuses, (head, reply)
        return reply

    def close(self):
        self._writer.close()


async def run(port, callers, seconds):
    """Each caller has a connection, and asks again as soon as it has its answer. Requests are made beforehand."""
    stocks = [[caller.next_request() for _ in range(MADE_FOR_A_SECOND * seconds // len(callers))] for caller in callers]
    times, start = [], time.perf_counter()

    async def keep_calling(caller, stock):
        connection = await Connection.open(port)
        while (began := time.perf_counter()) < start + seconds:
            reply = await connection.ask(stock.pop() if stock else caller.next_request())
            assert reply.count(caller.mark) == caller.times, reply
            times.append(1000 * (time.perf_counter() - began))
        connection.close()

    await asyncio.gather(*map(keep_calling, callers, stocks))
    percentiles = statistics.quantiles(times, n=100)
    return Result(len(times) / (time.perf_counter() - start), percentiles[49], percentiles[98])
