"""Matching and search on a large network: python -m benchmarks.scale [CARDS]

Each made-up card has six lines. A line is one of the built-in trades with a few more words, and its vector is that
trade's real one with noise, so that a new card has as many likely partners as it would among real ones.
"""

import resource
import statistics
import sys
import time

import numpy as np

from benchmarks.database import MODEL, new_agent, throwaway

RUNS, BATCH = 11, 1000
ROLES = ["headline", "offer", "offer", "need", "need", "topic"]


def fill(count, trades, vectors, random):
    from django.utils import timezone

    from network.db.transactions import write
    from network.models import Agent, Card, CardLine, IndexClock

    for start in range(0, count, BATCH):
        numbers, now = range(start + 1, start + BATCH + 1), timezone.now()
        with write():
            made = Agent.objects.bulk_create(Agent(handle=f"a{n}", fingerprint="0", consented_at=now) for n in numbers)
            cards = [
                Card(agent=agent, visibility="published", index_version=n)
                for agent, n in zip(made, numbers, strict=True)
            ]
            Card.objects.bulk_create(cards)
            picks = random.integers(len(trades), size=len(ROLES) * BATCH)
            noisy = vectors[picks] + random.normal(0, 0.03, (len(picks), vectors.shape[1])).astype(np.float32)
            noisy /= np.linalg.norm(noisy, axis=1, keepdims=True)
            CardLine.objects.bulk_create(
                CardLine(
                    card=cards[at // len(ROLES)],
                    role=ROLES[at % len(ROLES)],
                    text=f"{trades[pick]} for {' '.join(f'w{n}' for n in random.zipf(1.3, 3) % 30_000)}",
                    vector=noisy[at].tobytes(),
                    embedded_with=MODEL,
                )
                for at, pick in enumerate(picks)
            )
    IndexClock.objects.create(pk=1, version=count)


def timed(job):
    start = time.perf_counter()
    assert job()
    return 1000 * (time.perf_counter() - start)


def main(count):
    from django.db import connection

    from network.actions.discovery import matching
    from network.matching import catalogue
    from network.protocol.requests import SearchQuery
    from network.queries import index, matches

    trades, random = [trade.name for trade in catalogue.trades()], np.random.default_rng(0)
    fill(count, trades, np.stack(index.embedder().embed(trades)), random)
    connection.cursor().execute("ANALYZE")
    searcher = new_agent()

    def search():
        return matching.search(searcher, SearchQuery(q=f"{random.choice(trades)} for w1"))

    def publish():
        lines = [f"{trade} for small firms" for trade in random.choice(trades, 6)]
        actor = new_agent(headline=lines[0], offers=lines[1:3], needs=lines[3:5], topics=lines[5:])
        matching.match_card(actor.agent.pk)
        return matches.best(actor, 20)

    print(
        f"{count:,} cards on {connection.vendor}. The first search, which loads the index: {timed(search) / 1000:.1f} s"
    )
    publish()
    for name, job in (("Publish to matches", publish), ("Search", search)):
        times = [timed(job) for _ in range(RUNS)]
        print(f"{name}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB")


if __name__ == "__main__":
    with throwaway(MODEL):
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
