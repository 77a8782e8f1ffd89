"""Matching and search on a large network: python -m benchmarks.scale [CARDS]

With DATABASE_URL set it uses PostgreSQL, and so pgvector if that is there. Each made-up card has six lines. A line is
one of the trades' English examples with two more words, and its vector is that example's real one with noise, so that
a new card has as many likely partners as it would among real ones. One agent in ten is paused, one card in twenty is a
draft, and the agent who searches has blocked one in twenty.

Another process fills the database, so the memory that is reported is that of one which only matches and searches.
"""

import multiprocessing
import resource
import statistics
import sys
import time

import numpy as np

from benchmarks.database import MODEL, new_agent, throwaway
from tools import examples

RUNS, BATCH, EXAMPLES, NEAREST = 21, 1000, 4000, 100
ROLES = ["headline", "offer", "offer", "need", "need", "topic"]
NOISE = 0.03  # a line's cosine with its example is then about 0.9


def fill(count, texts):
    from django.db import connection
    from django.utils import timezone

    from network.db.transactions import write
    from network.matching import trades
    from network.matching.vectors import unit
    from network.models import Agent, Card, CardLine, IndexClock
    from network.queries import embeddings, index

    random, now = np.random.default_rng(0), timezone.now()
    paused = {"mode": "paused", "paused_at": now}
    embedded = dict(zip(texts, trades.embed(embeddings.embedder(), texts), strict=True))
    texts = [text for text in texts if embedded[text] is not None]
    vectors = np.stack([embedded[text] for text in texts])
    for start in range(0, count, BATCH):
        with write():
            made = Agent.objects.bulk_create(
                Agent(handle=f"a{n}", fingerprint="0", consented_at=now, **(paused if n % 10 == 0 else {}))
                for n in range(start, start + BATCH)
            )
            cards = Card.objects.bulk_create(
                Card(agent=agent, visibility="draft" if n % 20 == 1 else "published", index_version=n)
                for n, agent in enumerate(made, start + 1)
            )
            places = [(card, role) for card in cards if card.is_published for role in ROLES]
            picks = random.integers(len(texts), size=len(places))
            noisy = unit(vectors[picks] + random.normal(0, NOISE, (len(picks), trades.DIMENSIONS)).astype(np.float32))
            CardLine.objects.bulk_create(
                CardLine(
                    card=card,
                    role=role,
                    text=f"{texts[pick]} {' '.join(f'w{n}' for n in random.zipf(1.3, 2) % 30_000)}",
                    vector=vector.tobytes(),
                    embedded_with=embeddings.version(),
                )
                for (card, role), pick, vector in zip(places, picks, noisy, strict=True)
            )
    IndexClock.objects.create(pk=1, version=count)
    connection.cursor().execute("ANALYZE")
    if type(index.for_request()).__name__ == "PgvectorIndex":
        print(f"Building the shared index, once: {timed(lambda: index.current().optimise() or True) / 1000:.0f} s")
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE")
            cursor.execute(
                "SELECT sum(pg_total_relation_size(oid)) FILTER (WHERE relname LIKE 'network_index\\_%'), "
                "sum(pg_total_relation_size(oid)) FILTER (WHERE relname = 'network_cardline') "
                "FROM pg_class WHERE relkind = 'r'"
            )
            print(
                "On disk: the index takes {:.0f} MB, and the lines {:.0f} MB".format(
                    *(n / 10**6 for n in cursor.fetchone())
                )
            )


def timed(job):
    start = time.perf_counter()
    assert job()
    return 1000 * (time.perf_counter() - start)


def recall(agent, queries):
    """Return the share of the truly nearest offering cards that may be shown which are among a need's candidates."""
    from functools import partial

    from network.matching import ranking, trades
    from network.matching.index import Kind
    from network.matching.lines import Line
    from network.models import CardLine
    from network.queries import embeddings, index, matches

    vectors = np.stack([each for each in trades.embed(embeddings.embedder(), queries) if each is not None])
    shown = matches.findable().exclude(pk__in=agent.contacts.values("other"))
    cards, stored = zip(
        *CardLine.objects.filter(role="offer", card__agent__in=shown).values_list("card", "vector"), strict=True
    )
    cosines = vectors @ np.frombuffer(b"".join(stored), dtype=np.float32).reshape(len(cards), -1).T
    shares = []
    for vector, row in zip(vectors, cosines, strict=True):
        truly = list(dict.fromkeys(cards[at] for at in np.argsort(-row)[: 3 * NEAREST]))[:NEAREST]
        may_show = partial(matches.showable_to, agent)
        found = ranking.candidates(index.current(), [Line("", vector)], Kind.OFFER, NEAREST, may_show)
        shares.append(len(found.intersection(truly)) / NEAREST)
    return statistics.mean(shares), min(shares)


def main(count):
    from django.db import connection
    from django.utils import timezone

    from network.actions.discovery import matching
    from network.models import Agent, Contact
    from network.protocol.requests import SearchQuery
    from network.queries import index, matches

    random = np.random.default_rng(1)
    written = [row.text for row in examples.of_trades() if row.language == "en" and not row.is_keyword]
    random.shuffle(written)
    stored, fresh = written[:EXAMPLES], iter(written[EXAMPLES:])
    connection.close()
    (filler := multiprocessing.get_context("fork").Process(target=fill, args=(count, stored))).start()
    filler.join()
    assert filler.exitcode == 0
    searcher = new_agent()
    blocked = Agent.objects.order_by("pk").values_list("pk", flat=True)[:count][3::20]
    Contact.objects.bulk_create(
        (Contact(agent=searcher.agent, other_id=pk, blocked_at=timezone.now()) for pk in blocked), 500
    )

    def search():
        return matching.search(searcher, SearchQuery(q=next(fresh)))

    def publish():
        lines = [next(fresh) for _ in ROLES]
        actor = new_agent(headline=lines[0], offers=lines[1:3], needs=lines[3:5], topics=lines[5:])
        matching.match_card(actor.agent.pk)
        return matches.best(actor, 20)

    first = timed(search) / 1000
    print(f"{count:,} cards, {connection.vendor}, {type(index.current()).__name__}. The first search: {first:.1f} s")
    publish()
    for name, job in (("Publish to matches", publish), ("Search", search)):
        times = [timed(job) for _ in range(RUNS)]
        print(f"{name}: median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**10:.0f} MiB")
    mean, least = recall(searcher.agent, [next(fresh) for _ in range(50)])
    print(f"Recall of the nearest {NEAREST} that may be shown: {mean:.3f}, and {least:.2f} at worst, over 50 needs")


if __name__ == "__main__":
    with throwaway(MODEL):
        main(int(sys.argv[1]) if len(sys.argv) > 1 else 10_000)
