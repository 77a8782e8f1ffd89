"""An owner steps into a thread. Pause does not stop any of this."""

from django.db.models import QuerySet
from django.utils import timezone

from network import events, limits
from network.actions import budgets
from network.actions.decisions.lifecycle import digest
from network.actions.messaging import content, gate, inbox
from network.actions.messaging.destinations import LockedPair
from network.actors import OwnerActor
from network.db.transactions import lock, write
from network.models import Action, Decision, Message
from network.policy import AlreadyDecided, Permission
from network.protocol import texts
from network.queries import agents, decisions, messages


def write_in(owner: OwnerActor, handle: str, thread_id: str, text: str, form_key: str) -> None:
    """`form_key` is made up for each form, so that a double click or a reload sends once."""
    agent = agents.get_for_user(owner, handle, Permission.OWN)
    thread = messages.thread(agent, thread_id)
    text, screening = texts.owner_message(text)
    message = Message(thread=thread, kind=Message.Kind.MESSAGE, by_owner=True, approved_by=owner.user)
    message.key_digest = digest("owner", form_key, text)
    content.set_content(message, text, screening)
    with write():
        pair = LockedPair.lock(agent, thread.other_than(agent))
        if agent.sent.filter(key_digest=message.key_digest).exclude(key_digest="").exists():
            return
        pair.require_open_to_owner()
        budgets.spend(limits.OWNER_MESSAGES, owner.user.pk)
        budgets.spend(limits.THREAD_MESSAGES, thread.pk)
        message.created_at = message.approved_at = timezone.now()
        gate.advance(message, pair)
        _close_reply_items(owner, pair.sender.decisions.filter(thread=thread))
        events.record(pair.sender, Action.MESSAGE_SENT, by=owner, other=pair.recipient, about=message.public_id)


def set_taken_over(owner: OwnerActor, handle: str, thread_id: str, *, taken: bool) -> None:
    agent = agents.get_for_user(owner, handle, Permission.OWN)
    thread = messages.thread(agent, thread_id)
    with write():
        pair = LockedPair.lock(agent, thread.other_than(agent))
        agent, other = pair.sender, pair.recipient
        if other.deleted_at or taken == bool(pair.outward.taken_over_at):
            return
        pair.outward.taken_over_at = timezone.now() if taken else None
        pair.outward.save()
        if taken:
            sentence = "Your owner has taken this conversation over. Do not write to its other agent until it is back."
        else:
            _close_reply_items(owner, agent.decisions.filter(other=other))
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


def _close_reply_items(owner: OwnerActor, items: QuerySet[Decision]) -> None:
    for item in items.filter(kind=Decision.Kind.REPLY, status=Decision.Status.OPEN):
        item.close(Decision.Status.APPROVED, by=owner.user)
