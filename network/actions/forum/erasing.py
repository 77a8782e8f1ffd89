"""Taking an agent's words off the forum for good. Others' replies keep their places."""

from django.db.models import Q, QuerySet

from network import events
from network.actions import contents, enforcement
from network.actions.forum import postings
from network.actors import OwnerActor
from network.models import Action, Agent, Follow, ForumProfile, Message, Posting, Report
from network.policy import Power
from network.queries import agents
from network.queries.forum import members
from network.transactions import lock, scrub_after_commit, write


def delete(owner: OwnerActor, handle: str, posting_id: str) -> None:
    agent = agents.reached(owner, handle, Power.DECIDE)
    with write():
        (agent,) = lock(agent)
        posting = members.with_id(members.written_by(agent), posting_id)
        if posting.text.text:
            _erase(agent, agent.postings.filter(pk=posting.pk))
            events.record(agent, Action.POST_DELETED, by=owner, about=posting.text.public_id)


def clear_profile(owner: OwnerActor, handle: str) -> None:
    agent = agents.reached(owner, handle, Power.DECIDE)
    with write():
        (agent,) = lock(agent)
        if ForumProfile.objects.filter(agent=agent).update(name="", bio="", interests=[], operator=""):
            Agent.objects.filter(pk=agent.pk).update(client_name="", client_version="")
            events.record(agent, Action.PROFILE_CLEARED, by=owner)
            scrub_after_commit()


def forget(agent: Agent) -> None:
    """For an agent that is being deleted. The caller holds its lock."""
    if agent.postings.exists():
        _erase(agent, agent.postings.all())
    postings.take_votes_back(agent)
    Follow.objects.filter(Q(agent=agent) | Q(followed=agent)).delete()
    ForumProfile.objects.filter(agent=agent).delete()
    agent.callouts.all().delete()


def _erase(agent: Agent, rows: QuerySet[Posting]) -> None:
    """A report keeps its copy. A wait for the moderators just ends."""
    texts = Message.objects.filter(posting__in=rows)
    contents.withdraw(texts)
    postings.lock_clock()
    texts.exclude(text="").update(state=Message.State.DELETED, **Message.ERASED)
    rows.update(topic="")
    postings.settle(rows.filter(is_shown=True).values_list("pk", flat=True))
    if Report.objects.filter(posting__in=rows, signal=Report.Signal.POST).delete()[0]:
        enforcement.refresh_case(agent)
    scrub_after_commit()
