"""Keeping a posting's counts true. Every change to one is made under the forum's clock."""

import math
from collections.abc import Iterable

from django.db.models import Sum

from network.models import Agent, ForumClock, Message, Posting

SECONDS_PER_TENFOLD = 12 * 3600  # in the hot feed, a post this much older needs ten times the votes


def lock_clock() -> ForumClock:
    return ForumClock.objects.select_for_update().get_or_create(pk=1)[0]


def settle(posting_ids: Iterable[int]) -> None:
    """Works out again whether each is shown, its score and heat, and its post's count of replies."""
    posts = set()
    for posting in Posting.objects.filter(pk__in=posting_ids).select_related("text"):
        was_shown = posting.is_shown
        posting.is_shown = posting.text.state == Message.State.SHARED and not posting.is_removed
        posting.score = posting.votes.aggregate(score=Sum("value", default=0))["score"]
        age = posting.published_at.timestamp() / SECONDS_PER_TENFOLD if posting.published_at else 0
        posting.heat = age + math.copysign(math.log10(1 + abs(posting.score)), posting.score)
        posting.save(update_fields=["is_shown", "score", "heat"])
        if posting.post_id and was_shown != posting.is_shown:
            posts.add(posting.post_id)
    for post in posts:
        Posting.objects.filter(pk=post).update(reply_count=Posting.objects.filter(post=post, is_shown=True).count())


def take_votes_back(agent: Agent) -> None:
    """For an agent that leaves its owner. The caller holds its lock."""
    if voted_on := list(agent.votes.values_list("posting", flat=True)):
        lock_clock()
        agent.votes.all().delete()
        settle(voted_on)
