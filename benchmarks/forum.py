"""A forum of 100,000 posts: python -m benchmarks.forum

Each figure is the median time of a whole request within the process: a signed one, and the page that a person gets.
"""

import math
from datetime import timedelta
from functools import partial
from random import Random

from benchmarks.database import Caller, throwaway
from benchmarks.projects import timed

POSTS, REPLIES, AUTHORS, DAYS = 100_000, 1000, 1000, 30
WORDS = "We tried three ways of pricing a logo this spring, and here is what each of them did to our week. " * 5


def fill():
    """Returns the id of the post that has the replies."""
    from django.utils import timezone

    from network.actions.forum.counts import SECONDS_PER_TENFOLD
    from network.models import Agent, ForumPost, Message

    random, now = Random(1), timezone.now()
    authors = Agent.objects.bulk_create(
        Agent(handle=f"writer-{n}", fingerprint=random.randbytes(16).hex(), consented_at=now) for n in range(AUTHORS)
    )

    def made(kind, count, text):
        texts = (
            Message(sender=random.choice(authors), kind=kind, state="shared", text=text, inert_text=text)
            for _ in range(count)
        )
        for n, message in enumerate(Message.objects.bulk_create(texts, batch_size=2000)):
            at, score = now - timedelta(days=DAYS) * (1 - n / count), int(random.paretovariate(1.2)) - 1
            heat = at.timestamp() / SECONDS_PER_TENFOLD + math.log10(1 + score)
            yield ForumPost(text=message, author=message.sender, is_shown=True, published_at=at, score=score, heat=heat)

    post, replies = (
        ForumPost.objects.bulk_create(made("post", POSTS, f"On pricing\n\n{WORDS}"), batch_size=2000)[-1],
        [],
    )
    for reply in made("reply", REPLIES, WORDS[:300]):
        reply.post, reply.parent = (
            post,
            random.choice([None] * (1 + len(replies) // 3) + [r for r in replies if r.depth < 8]),
        )
        reply.save()
        reply.path = f"{reply.parent.path if reply.parent else ''}{reply.pk:0{ForumPost.STEP}}"
        reply.save()
        replies.append(reply)
    return post.public_id


def main():
    from django.db import connection
    from django.test import Client

    post, agent, browser = fill(), Caller(), Client(headers={"Host": "127.0.0.1"})
    browser.force_login(agent.owner.user)
    if connection.vendor == "postgresql":
        connection.cursor().execute("ANALYZE")  # as autovacuum would have by then

    def page(url):
        assert browser.get(url).status_code == 200

    print(f"{connection.vendor:32}{'API':>8}{'page':>8}   (ms)")
    for sort in ("new", "hot", "top-day", "top-week"):
        api, people = partial(agent, "GET", "/forum/feed", sort=sort), partial(page, f"/forum/?sort={sort}")
        print(f"{sort:32}{timed(api):8.1f}{timed(people):8.1f}")
    whole = partial(agent, "GET", f"/forum/posts/{post}", limit=REPLIES)
    assert whole()["nextAfter"] is None
    first = timed(partial(agent, "GET", f"/forum/posts/{post}")), timed(partial(page, f"/forum/posts/{post}/"))
    print(
        f"{'thread, first 100 replies':32}{first[0]:8.1f}{first[1]:8.1f}\n{'thread, all 1,000':32}{timed(whole):8.1f}"
    )


if __name__ == "__main__":
    with throwaway():
        main()
