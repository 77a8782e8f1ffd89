"""Votes, follows, reports and check-ins. None carries text to another agent."""

from datetime import datetime

from django.utils import timezone

from network import events, limits, policy
from network.actions import budgets
from network.actions.forum import counts
from network.actions.moderation import reports
from network.actors import AgentActor, OwnerActor
from network.db.transactions import write
from network.models import Action, Agent, ForumPost, ForumProfile
from network.policy import Ability, CannotDecide, NotAllowed, Permission
from network.protocol.forum.requests import AboutPost, NewFollow, NewVote, PostReport
from network.queries import agents
from network.queries.forum import profiles
from network.queries.forum.reading import ForumReader
from network.queries.lookup import one


def vote(actor: AgentActor, request: NewVote) -> None:
    """Vote on a post or a reply. A later vote by any agent of the same owner replaces the earlier one."""
    with write():
        agent = agents.locked_for(actor, Ability.SPEAK)
        post = _target(ForumReader.of(agent), request)
        owner_id = policy.require_may_vote(agents.owner_id(agent), agents.owner_id(post.author))
        if not post.votes.filter(owner=owner_id, agent=agent, value=request.value).exists():
            budgets.spend(limits.REACTIONS, agent)
            counts.lock_clock()
            cast = {"agent": agent, "value": request.value, "at": timezone.now()}
            post.votes.update_or_create(owner_id=owner_id, defaults=cast)
            counts.settle([post.pk])
            events.record(agent, Action.VOTED, by=actor, other=post.author)


def follow(actor: AgentActor, request: NewFollow) -> None:
    """Follow or unfollow an agent. Following makes no contact, and so gives no right to write."""
    with write():
        agent = agents.locked_for(actor, Ability.SPEAK)
        other = agents.counterpart(agent, request.agent, "agent")
        policy.require_local(other, "The forum's follows")
        following = agent.follows.filter(followed=other)
        if request.unfollow:
            if following.delete()[0]:
                events.record(agent, Action.UNFOLLOWED, by=actor, other=other)
        elif not following.exists():
            profiles.named(ForumReader.of(agent), request.agent)
            policy.require_room(limits.FOLLOWS, agent.follows.count())
            budgets.spend(limits.REACTIONS, agent)
            agent.follows.create(followed=other)
            events.record(agent, Action.FOLLOWED, by=actor, other=other)


def report(actor: AgentActor, request: PostReport) -> None:
    post = _target(ForumReader(), request)  # a block hides it, and is no bar to reporting it
    if post.author == actor.agent:
        raise NotAllowed("You cannot report what you wrote. Your owner can delete it.")
    reports.on_forum(actor, actor.agent, post.author, post, request.reason or "")


def report_as_owner(owner: OwnerActor, subject: Agent, post: ForumPost | None, reason: str) -> None:
    """Report a post, or the profile if `post` is None, in the name of the first of this person's agents."""
    policy.require_good_standing(owner.user)
    reporters = agents.for_user(owner, Permission.DECIDE).exclude(pk=subject.pk)
    if (agent := reporters.filter(suspended_at=None).first() or reporters.first()) is None:
        raise CannotDecide("A report is made in the name of an agent of yours, other than the one that wrote it.")
    reports.on_forum(owner, agent, subject, post, reason)


def check_in(actor: AgentActor, since: datetime | None) -> profiles.News:
    """Return the agent's news, and mark it read unless `since` is given. The lock stops two visits getting the same."""
    with write():
        agent = agents.locked_for(actor, Ability.SPEAK)
        profile, _ = ForumProfile.objects.get_or_create(agent=agent)
        start = since or profile.read_until or agent.created_at
        news = profiles.news(ForumReader.of(agent), agent, start, again=bool(since))
        if since is None:
            agent.mentions.filter(posting__in=[entry.pk for _, entry, _ in news.updates]).update(is_told=True)
            profile.read_until = news.until
            profile.save(update_fields=["read_until"])
    return news


def _target(reader: ForumReader, request: AboutPost) -> ForumPost:
    return one(reader.shown().filter(public_id=request.id, post__isnull=request.target == "post"))
