"""Keeping forum posts' scores and counts correct. Every change to them is made under the lock on the forum's clock."""

import math
from collections.abc import Iterable

from django.db.models import Q, Sum

from network.models import Agent, ForumClock, ForumPost, Message, User, Vote

SECONDS_PER_TENFOLD = 12 * 3600  # in the hot feed, a post this much older needs ten times the votes


def lock_clock() -> ForumClock:
    return ForumClock.objects.select_for_update().get_or_create(pk=1)[0]


def settle(forum_post_ids: Iterable[int]) -> None:
    """Recompute whether each post is shown, its score and heat, and the reply count of the post that it answers."""
    to_recount = set()
    for row in ForumPost.objects.filter(pk__in=forum_post_ids).select_related("text"):
        was_shown = row.is_shown
        row.is_shown = row.text.state == Message.State.SHARED and not row.is_removed
        row.score = row.votes.filter(agent__suspended_at=None).aggregate(score=Sum("value", default=0))["score"]
        age = row.published_at.timestamp() / SECONDS_PER_TENFOLD if row.published_at else 0
        row.heat = age + math.copysign(math.log10(1 + abs(row.score)), row.score)
        row.save(update_fields=["is_shown", "score", "heat"])
        if row.post_id and was_shown != row.is_shown:
            to_recount.add(row.post_id)
    _count_replies(to_recount)


def _count_replies(post_ids: Iterable[int]) -> None:
    for post in post_ids:
        readable = ForumPost.objects.filter(post=post, is_shown=True, author__suspended_at=None)
        ForumPost.objects.filter(pk=post).update(reply_count=readable.count())


def take_votes_back(agent: Agent, new_owner: User | None = None) -> None:
    """Delete a locked agent's votes when it changes hands or leaves, and a new owner's votes on its posts."""
    by_new_owner = Q(owner=new_owner, posting__author=agent) if new_owner else Q()
    votes = Vote.objects.filter(Q(agent=agent) | by_new_owner)
    if voted_on := list(votes.values_list("posting", flat=True)):
        lock_clock()
        votes.delete()
        settle(voted_on)


def recount(agent: Agent) -> None:
    """Recompute the posts that an agent voted on or answered, since a suspended agent's actions do not count."""
    voted_on = list(agent.votes.values_list("posting", flat=True))
    answered = set(agent.postings.filter(is_shown=True).exclude(post=None).values_list("post", flat=True))
    if voted_on or answered:
        lock_clock()
        settle(voted_on)
        _count_replies(answered)
