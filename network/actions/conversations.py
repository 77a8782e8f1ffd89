"""An owner steps into a thread. Pause does not stop any of this."""

from django.utils import timezone

from network import events, limits
from network.actions import budgets, contents, gate, inbox, texts
from network.actions.asking import digest
from network.actions.line import Line
from network.actors import OwnerActor
from network.models import Action, Agent, Decision, Message, Takeover, Thread
from network.policy import AlreadyDecided, Power
from network.queries import agents, decisions, messages
from network.transactions import lock, write


def write_in(owner: OwnerActor, handle: str, thread_id: str, text: str, form_key: str) -> None:
    """`form_key` is made up for each form, so that a double click or a reload sends once."""
    agent = agents.reached(owner, handle, Power.OWN)
    thread = messages.thread(agent, thread_id)
    text, screening = texts.owner_message(text)
    message = Message(thread=thread, kind=Message.Kind.MESSAGE, by_owner=True, approved_by=owner.user)
    message.key_digest = digest("owner", form_key, text)
    contents.fill(message, text, screening)
    with write():
        line = Line.lock(agent, thread.other_than(agent))
        if agent.sent.filter(key_digest=message.key_digest).exclude(key_digest="").exists():
            return
        line.require_open_to_owner()
        budgets.spend(limits.OWNER_MESSAGES, owner.user.pk)
        budgets.spend(limits.THREAD_MESSAGES, thread.pk)
        message.created_at = message.approved_at = timezone.now()
        gate.advance(message, line)
        _close_reply_item(owner, line.sender, thread)
        events.record(line.sender, Action.MESSAGE_SENT, by=owner, other=line.recipient, about=message.public_id)


def set_taken_over(owner: OwnerActor, handle: str, thread_id: str, *, taken: bool) -> None:
    agent = agents.reached(owner, handle, Power.OWN)
    thread = messages.thread(agent, thread_id)
    with write():
        line = Line.lock(agent, thread.other_than(agent))
        agent, other = line.sender, line.recipient
        if taken == (thread.pk in line.taken_over[agent.pk]):
            return
        if taken:
            Takeover.objects.create(thread=thread, agent=agent, other=other)
            sentence = "Your owner has taken this conversation over. Do not write in it until it is handed back."
        else:
            agent.takeovers.filter(thread=thread).delete()
            _close_reply_item(owner, agent, thread)
            sentence = "Your owner has handed this conversation back. Read the thread before you go on."
        inbox.notify(agent, thread.public_id, "taken_over" if taken else "handed_back", sentence, thread_id=thread.pk)
        events.record(agent, Action.TAKEN_OVER if taken else Action.HANDED_BACK, by=owner, other=other)


def dismiss_reply(owner: OwnerActor, decision_id: str) -> None:
    item = decisions.to_decide(owner, decision_id, Decision.Kind.REPLY)
    with write():
        (agent,) = lock(item.agent)
        item.refresh_from_db()
        if not item.is_answerable:
            raise AlreadyDecided
        item.close(Decision.Status.DECLINED, by=owner.user)
        events.pages_changed(agent)


def _close_reply_item(owner: OwnerActor, agent: Agent, thread: Thread) -> None:
    for item in agent.decisions.filter(kind=Decision.Kind.REPLY, thread=thread, status=Decision.Status.OPEN):
        item.close(Decision.Status.APPROVED, by=owner.user)
