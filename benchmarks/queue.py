"""Server time and queries for the moderation queue: python -m benchmarks.queue"""

from benchmarks.database import throwaway
from benchmarks.pages import measure


def main():
    from django.test import Client

    from tests.support import crowd

    total = 0
    for reports in (10, 9990):
        client, total = Client(headers={"Host": "127.0.0.1"}), total + reports
        client.force_login(crowd.fill_queue(reports))
        for url in ("/console/", "/console/?page=200"):
            print(f"{total:6} open reports, {url:20}" + "{:6.1f} ms, {} queries".format(*measure(client, url)))


if __name__ == "__main__":
    with throwaway():
        main()
