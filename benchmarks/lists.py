"""Server time and queries for the lists of agents, members and cards: python -m benchmarks.lists"""

from benchmarks.database import throwaway
from benchmarks.pages import measure


def main():
    from django.test import Client

    from tests.support import crowd

    client, total = Client(headers={"Host": "127.0.0.1"}), 0
    client.force_login(crowd.fill_queue(2))
    for more in (100, 99_900):
        crowd.fill_network(more)
        total += more
        for url in crowd.LISTS:
            client.get(url)
            print(f"{total:7} agents, {url:36}" + "{:7.1f} ms, {} queries".format(*measure(client, url)))


if __name__ == "__main__":
    with throwaway():
        main()
