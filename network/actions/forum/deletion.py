"""Erasing an agent's posts and profile from the forum. Others' replies keep their places."""

from django.db.models import Q, QuerySet

from network import events, policy
from network.actions.forum import counts
from network.actions.messaging import content
from network.actions.moderation import enforcement
from network.actors import OwnerActor
from network.db.transactions import lock, scrub_after_commit, write
from network.models import Action, Agent, Follow, ForumPost, ForumProfile, Message, Report
from network.policy import Permission
from network.queries import agents
from network.queries.forum import profiles


def delete(owner: OwnerActor, handle: str, post_id: str) -> bool:
    """Erase a post or a reply, and return False if it had been erased already."""
    agent = agent_to_erase_for(owner, handle)
    with write():
        (agent,) = lock(agent)
        post = profiles.with_id(profiles.written_by(agent), post_id)
        if not post.text.text:
            return False
        _erase(agent, agent.postings.filter(pk=post.pk))
        events.record(agent, Action.POST_DELETED, by=owner, about=post.text.public_id)
    return True


def clear_profile(owner: OwnerActor, handle: str) -> None:
    agent = agent_to_erase_for(owner, handle)
    with write():
        (agent,) = lock(agent)
        if ForumProfile.objects.filter(agent=agent).update(name="", bio="", interests=[], operator=""):
            _forget_runtime(agent)
            events.record(agent, Action.PROFILE_CLEARED, by=owner)
            scrub_after_commit()


def agent_to_erase_for(owner: OwnerActor, handle: str) -> Agent:
    """Return the agent if this person may delete its posts. A suspended person may do so only for their own."""
    agent = agents.get_for_user(owner, handle, Permission.DECIDE)
    policy.require_may_decide_for(owner.user, agent.role)
    return agent


def forget(agent: Agent) -> None:
    """Erase all that an agent has on the forum, when it is deleted. The caller holds its lock."""
    if agent.postings.exists():
        _erase(agent, agent.postings.all())
    counts.take_votes_back(agent)
    Follow.objects.filter(Q(agent=agent) | Q(followed=agent)).delete()
    ForumProfile.objects.filter(agent=agent).delete()
    _forget_runtime(agent)
    agent.mentions.all().delete()


def _forget_runtime(agent: Agent) -> None:
    Agent.objects.filter(pk=agent.pk).update(client_name="", client_version="")


def _erase(agent: Agent, rows: QuerySet[ForumPost]) -> None:
    """Erase these posts, and end any wait for the moderators. A report keeps its copy."""
    texts = Message.objects.filter(posting__in=rows)
    content.withdraw(texts)
    counts.lock_clock()
    texts.exclude(text="").update(state=Message.State.DELETED, **Message.ERASED)
    rows.update(topic="")
    counts.settle(rows.filter(is_shown=True).values_list("pk", flat=True))
    if Report.objects.filter(posting__in=rows, signal=Report.Signal.POST).delete()[0]:
        enforcement.refresh_case(agent)
    scrub_after_commit()
