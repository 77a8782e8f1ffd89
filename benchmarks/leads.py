"""Which leads are shown, from posts to matches: python -m benchmarks.leads [SET] [--real FILE]

FILE has a JSON object on each line, whose `text` is a real hiring post.
"""

import argparse
import json
from collections import Counter
from pathlib import Path

from benchmarks.calibration import read
from benchmarks.database import MODEL, new_agent, throwaway
from network.matching.scoring import POSTS


def main(name):
    from django.utils import timezone

    from network.actions.discovery import external_posts
    from network.actions.maintenance import periodic
    from network.models import Sighting, Source
    from network.queries import matches
    from network.sources import Item

    header, *written = read(name)
    cards = {name: new_agent(offers=offers) for name, offers in header["cards"].items()}
    source = Source.objects.create(kind="rss", url="https://example.org/feed")
    for key, post in enumerate(written):
        external_posts.take_in(
            source, Item(str(key), f"https://example.org/{key}", post["title"], post["text"], timezone.now())
        )
    periodic.match_what_is_due()

    kept = {post: written[int(key)] for post, key in Sighting.objects.values_list("post", "key")}
    print("Kept as asking:", dict(Counter(post["stance"] for post in kept.values())))
    print("Written:       ", dict(Counter(post["stance"] for post in written)))
    shown = [
        (match.score, "fits" if name in kept[match.post_id]["fits"] else kept[match.post_id]["stance"])
        for name, actor in cards.items()
        for match in matches.best(actor, 100)
        if match.post_id
    ]
    fitting = sum(len(post["fits"]) for post in written)
    for floor in (POSTS.floor, 0.8, 0.9):
        leads = Counter(kind for score, kind in shown if score >= floor)
        precision, recall = leads["fits"] / leads.total(), leads["fits"] / fitting
        print(
            f"Scored {floor} or more: {precision:.0%} of leads fit, {recall:.0%} of {fitting} are shown. {dict(leads)}"
        )


def real_posts(path):
    from network.matching import embedding, stance

    texts = [json.loads(line)["text"] for line in path.read_text("utf-8-sig").splitlines()]
    model = embedding.load(MODEL)
    asking = sum(stance.is_asking(text, model) for text in texts)
    print(
        f"{asking} of {len(texts)} real posts read as asking ({asking / len(texts):.1%}), with no hint of their thread"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("set", nargs="?", default="posts_held_out")
    parser.add_argument("--real", type=Path)
    options = parser.parse_args()
    with throwaway(MODEL):
        main(options.set)
    if options.real:
        real_posts(options.real)
