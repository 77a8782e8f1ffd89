"""Server time and queries for each page: python -m benchmarks.pages"""

import statistics
import time

from benchmarks.database import throwaway

RUNS = 15


def measure(client, url):
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).status_code == 200
    count, times = len(queries), []
    for _ in range(RUNS):
        start = time.perf_counter()
        client.get(url)
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times), count


def main():
    from django.db import connection
    from django.test import Client

    from tests.support import crowd

    results = []
    for messages, items in ((20, 10), (10_000, 1_000)):
        user, pages = crowd.fill(messages=messages, items=items)
        if connection.vendor == "postgresql":
            connection.cursor().execute("ANALYZE")  # as autovacuum would have by then
        client = Client(headers={"Host": "127.0.0.1"})
        client.force_login(user)
        results.append({name: measure(client, url) for name, url in pages.items()})
    few, many = results
    print(f"{connection.vendor:26}{'10 items':>22}{'1,000 items':>22}")
    for name in many:
        print(f"{name:26}" + "".join(f"{ms:8.1f} ms {count:2} queries" for ms, count in (few[name], many[name])))


if __name__ == "__main__":
    with throwaway():
        main()
