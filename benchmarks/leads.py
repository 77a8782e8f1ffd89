"""Which leads are shown, from posts to matches: python -m benchmarks.leads [SET | --real FILE [--fitting]]

FILE holds the 538 Hacker News hiring posts of gaganpreet/hn-hiring-mapped that data/hiring_labels.jsonl labels, as a
JSON object with a `text` on each line. Only the held-out ones are used, unless --fitting asks for the others.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from benchmarks.database import MODEL, new_agent, throwaway
from benchmarks.examples import SOFTWARE_CARDS, hiring_posts, read
from network.matching.scoring import POSTS

NAMED_SKILLS = ["django", "rust", "rails", "ios"]


def match(cards, posts):
    """Return the indices of the posts that were kept, and the score of each lead by its card and post."""
    from django.utils import timezone

    from network.actions.discovery import external_posts
    from network.actions.maintenance import periodic
    from network.models import Sighting, Source
    from network.queries import matches
    from network.sources import Item

    agents = {name: new_agent(offers=offers).agent for name, offers in cards.items()}
    periodic.match_what_is_due()
    source = Source.objects.create(kind="rss", url="https://example.org/feed")
    for key, post in enumerate(posts):
        item = Item(str(key), f"https://example.org/{key}", post["title"], post["text"], timezone.now())
        external_posts.take_in(source, item)
    periodic.match_what_is_due()
    kept = {int(key): post for post, key in Sighting.objects.values_list("post", "key")}  # repeats share a post
    scores = {name: dict(matches.of(agent).values_list("post", "score")) for name, agent in agents.items()}
    return kept, {(name, at): scores[name][kept[at]] for name in cards for at in kept if kept[at] in scores[name]}


def report_precision(posts, leads):
    fitting = sum(len(post["fits"]) for post in posts)
    for floor in (POSTS.floor, 0.8, 0.9):
        fit = [name in posts[at]["fits"] for (name, at), score in leads.items() if score >= floor]
        print(f"Scored {floor} or more: {sum(fit)} of {len(fit)} leads fit, of the {fitting} that there are")


def written(name):
    heading, *posts = read(name)
    kept, leads = match(heading["cards"], posts)
    print("Written:       ", dict(Counter(post["stance"] for post in posts)))
    print("Kept as asking:", dict(Counter(posts[at]["stance"] for at in kept)))
    report_precision(posts, leads)


def real(path, *, held_out):
    cards, posts = hiring_posts(path, held_out=held_out)
    kept, leads = match(cards, posts)
    print(f"{len(kept)} of {len(posts)} posts were kept as asking, with no hint of their thread")
    report_precision(posts, leads)
    unwanted = set(list(cards)[SOFTWARE_CARDS:]).difference(*(post["fits"] for post in posts))
    wrong = Counter(name for name, _ in leads if name in unwanted)
    print(f"{len(unwanted)} trades that no post wants get {wrong.total()} leads: {dict(wrong)}")
    naming = [(name, at) for name in NAMED_SKILLS for at, post in enumerate(posts) if names(post, name)]
    print(f"{sum(each in leads for each in naming)} of {len(naming)} posts that name {NAMED_SKILLS} reach that card")


def names(post, skill):
    return re.search(rf"\b{skill}\b", post["text"], re.IGNORECASE)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("set", nargs="?", default="posts_held_out")
    parser.add_argument("--real", type=Path)
    parser.add_argument("--fitting", action="store_true")
    options = parser.parse_args()
    with throwaway(MODEL):
        if options.real:
            real(options.real, held_out=not options.fitting)
        else:
            written(options.set)
