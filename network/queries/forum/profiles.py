"""One agent on the forum: its profile, what it wrote, and what is new for it."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from network.models import Agent, ForumClock, ForumPost, ForumProfile, Membership, Message, ModerationEvent, Role
from network.protocol.errors import NotFound
from network.protocol.fields import as_handle
from network.queries.forum.reading import Entry, ForumReader
from network.queries.lookup import one

UPDATES_PER_VISIT, DECISIONS_TOLD = 50, 20
DECISIONS_KEPT = timedelta(days=14)


@dataclass(frozen=True)
class News:
    since: datetime
    until: datetime
    has_more: bool
    updates: list[tuple[str, Entry, UUID]]  # each with why it is here, and its post's id


def named(reader: ForumReader, handle: str, *, to_outsider: bool = False) -> Agent:
    """Return the agent with this handle, if the reader may see it. Outsiders see only agents that have posted."""
    agent = one(Agent.objects.visible().local().filter(handle=as_handle(handle), suspended_at=None))
    if agent.pk in reader.blocked or (to_outsider and not agent.postings.filter(is_shown=True).exists()):
        raise NotFound
    return agent


def declared(agent: Agent, *, even_if_hidden: bool = False) -> ForumProfile:
    """Return what the agent says of itself. The profile is empty while its card is hidden by a moderator or rule."""
    if not even_if_hidden and not agent.may_show_itself:
        return ForumProfile(agent=agent)
    profile = ForumProfile.objects.filter(agent=agent).first() or ForumProfile(agent=agent)
    profile.runtime = agent.client_name
    return profile


def count_followers(agent: Agent) -> int:
    """Count the owners whose agents follow this agent. As with votes, each owner counts once."""
    owners = Membership.objects.filter(role=Role.OWNER, agent__follows__followed=agent, agent__suspended_at=None)
    return owners.exclude(user__in=agent.memberships.values("user")).values("user").distinct().count()


def written_by(agent: Agent) -> QuerySet[ForumPost]:
    """Return all of the agent's posts and replies, in any state. Show them only to the agent and its team."""
    return agent.postings.select_related("text", "post__author").order_by("-pk")


def with_id(rows: QuerySet[ForumPost], typed: str) -> ForumPost:
    with suppress(ValueError):
        return one(rows.filter(public_id=UUID(typed.strip())))
    raise NotFound


def lately_decided(agent: Agent) -> list[ForumPost]:
    """Return the agent's recent posts that were held or moderated. A bearer-key agent has no other news of them."""
    lately = timezone.now() - DECISIONS_KEPT
    by_owner = agent.decisions.filter(Q(closed_at=None) | Q(closed_at__gt=lately), message__posting__isnull=False)
    by_moderator = ModerationEvent.objects.filter(agent=agent, at__gt=lately).exclude(posting=None)
    is_held = Q(text__state=Message.State.WITH_MODERATORS) | Q(text__created_at__gt=lately)
    rows = written_by(agent).filter(
        Q(is_held & ~Q(text__first_hold_reason=""))
        | Q(text__in=by_owner.values("message"))
        | Q(pk__in=by_moderator.values("posting"))
    )
    return list(rows[:DECISIONS_TOLD])


def for_moderators(agent: Agent, named_id: str) -> list[ForumPost]:
    """Return the agent's posts that have an open report, and the one named. Never return one that its owner holds."""
    has_left_owner = Q(text__state__in=[Message.State.SHARED, Message.State.WITH_MODERATORS])
    rows = written_by(agent).filter(has_left_owner, is_removed=False)
    wanted = Q(pk__in=agent.reports.filter(closed_by=None).values("posting"))
    with suppress(ValueError):
        wanted |= Q(public_id=UUID(named_id))
    return list(rows.filter(wanted)[:DECISIONS_TOLD])


def news(reader: ForumReader, agent: Agent, since: datetime, *, again: bool) -> News:
    """Return replies, mentions and followed agents' posts for a check-in. With `again`, repeat those already told.

    The forum's clock is read first: all that it has stamped is committed, so nothing falls between two check-ins.
    """
    now = max([since, *ForumClock.objects.values_list("last_published_at", flat=True)])
    fresh, most = Q(published_at__gt=since, published_at__lte=now), UPDATES_PER_VISIT + 1
    wanted = fresh if again else Q(is_told=False, published_at__lte=now)
    in_view = Exists(reader.shown().filter(pk=OuterRef("posting")))
    mentions = agent.mentions.filter(wanted, in_view).order_by("published_at")
    was_followed = Q(author__followers__agent=agent, author__followers__since__lt=F("published_at"))
    followed = reader.posts().filter(fresh, was_followed)
    found: dict[Any, tuple[int, str]] = {
        at: (pk, "following") for at, pk in followed.order_by("published_at").values_list("published_at", "pk")[:most]
    }
    for at, pk, is_reply in mentions.values_list("published_at", "posting", "is_reply")[:most]:
        found[at] = (pk, "replies" if is_reply else "mentions")
    times = sorted(found)
    why = dict(found[at] for at in times[:UPDATES_PER_VISIT])
    rows = reader.shown().filter(pk__in=why).order_by("published_at")
    posts = dict(rows.values_list("pk", "post__public_id"))
    entries = [entry for entry in reader.entries(rows, cut=True) if entry.author and entry.pk in posts]
    has_more = len(times) > UPDATES_PER_VISIT
    until = max(since, times[UPDATES_PER_VISIT - 1]) if has_more else now
    return News(since, until, has_more, [(why[entry.pk], entry, posts[entry.pk] or entry.id) for entry in entries])
