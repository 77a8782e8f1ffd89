"""Server time and queries for each page: python -m tests.benchmarks.pages

It makes and drops a test database, on PostgreSQL if DATABASE_URL is set.
"""

import os
import statistics
import time

import django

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
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from django.db import connection
    from django.test import Client
    from django.test.utils import setup_databases, teardown_databases

    from tests.support import crowd

    databases, results = setup_databases(verbosity=0, interactive=False), []
    try:
        for messages, items in ((20, 10), (10_000, 1_000)):
            user, pages = crowd.fill(messages=messages, items=items)
            if connection.vendor == "postgresql":
                connection.cursor().execute("ANALYZE")  # as autovacuum would have by then
            client = Client(headers={"Host": "127.0.0.1"})
            client.force_login(user)
            results.append({name: measure(client, url) for name, url in pages.items()})
    finally:
        teardown_databases(databases, verbosity=0)
    few, many = results
    print(f"{connection.vendor:26}{'10 items':>22}{'1,000 items':>22}")
    for name in many:
        print(f"{name:26}" + "".join(f"{ms:8.1f} ms {count:2} queries" for ms, count in (few[name], many[name])))


if __name__ == "__main__":
    main()
