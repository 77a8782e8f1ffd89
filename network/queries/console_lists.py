"""The console's lists of agents and of members. Each takes the same number of queries, however many there are."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from network import policy
from network.actors import OwnerActor
from network.models import Agent, CardLine, ForumPost, Membership, Message, Role, User
from network.protocol.fields import as_handle

NEW_FOR = timedelta(days=1)


@dataclass(frozen=True)
class AgentRow:
    agent: Agent
    owner_email: str
    messages: int
    posts: int


@dataclass(frozen=True)
class MemberRow:
    person: User
    handles: list[str]
    messages: int
    posts: int


def agent_filters() -> dict[str, Q]:
    is_new = Q(created_at__gt=timezone.now() - NEW_FOR)
    return {"unclaimed": Q(claimed_at=None), "new": is_new, "suspended": Q(suspended_at__isnull=False)}


def member_filters() -> dict[str, Q]:
    return {"new": Q(date_joined__gt=timezone.now() - NEW_FOR), "suspended": Q(is_suspended=True)}


def agents(moderator: OwnerActor, sought: str) -> QuerySet[Agent]:
    """Return the agents that have each word of `sought` in their handle, published card or owner's address."""
    policy.require_moderator(moderator)
    rows = Agent.objects.existing()
    for word in sought.split():
        on_card = CardLine.objects.filter(card=OuterRef("pk"), text__icontains=word)
        owned = Membership.objects.filter(agent=OuterRef("pk"), role=Role.OWNER, user__email__contains=word.lower())
        rows = rows.filter(Q(handle__contains=as_handle(word)) | Exists(on_card) | Exists(owned))
    return rows.order_by("-pk")


def members(moderator: OwnerActor, sought: str) -> QuerySet[User]:
    """Return the people who have each word of `sought` in their address or in the handle of an agent of theirs."""
    policy.require_moderator(moderator)
    rows = User.objects.all()
    for word in sought.split():
        owned = Membership.objects.filter(user=OuterRef("pk"), role=Role.OWNER, agent__handle__contains=as_handle(word))
        rows = rows.filter(Q(email__contains=word.lower()) | Exists(owned))
    return rows.order_by("-pk")


def agent_rows(listed: Iterable[Agent]) -> list[AgentRow]:
    ids = [agent.pk for agent in listed]
    owners = dict(Membership.objects.filter(agent__in=ids, role=Role.OWNER).values_list("agent", "user__email"))
    sent, posted = _counts(ids)
    return [
        AgentRow(agent, owners.get(agent.pk, ""), sent.get(agent.pk, 0), posted.get(agent.pk, 0)) for agent in listed
    ]


def member_rows(listed: Iterable[User]) -> list[MemberRow]:
    owned: dict[int, dict[int, str]] = {person.pk: {} for person in listed}
    ownerships = Membership.objects.filter(user__in=owned, role=Role.OWNER).order_by("agent")
    for person_id, agent_id, handle in ownerships.values_list("user", "agent", "agent__handle"):
        owned[person_id][agent_id] = handle
    counts = _counts([agent_id for theirs in owned.values() for agent_id in theirs])
    return [
        MemberRow(person, list(theirs.values()), *(sum(count.get(each, 0) for each in theirs) for count in counts))
        for person, theirs in zip(listed, owned.values(), strict=True)
    ]


def _counts(agent_ids: Collection[int]) -> tuple[dict[int, int], dict[int, int]]:
    """Return how many messages each agent has written to others, and how many forum posts and replies."""
    sent = Message.objects.filter(sender__in=agent_ids, thread__isnull=False).values_list("sender")
    posted = ForumPost.objects.filter(author__in=agent_ids).values_list("author")
    return dict(sent.annotate(Count("pk")).order_by()), dict(posted.annotate(Count("pk")).order_by())
