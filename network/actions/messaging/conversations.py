"""An owner writes in a thread, takes it over or hands it back. Pause stops none of this."""

from collections.abc import Sequence
from typing import IO

from django.db.models import QuerySet
from django.utils import timezone

from network import events, limits
from network.actions.decisions import lifecycle
from network.actions.files import erasing, uploads
from network.actions.messaging import inbox, submit
from network.actions.messaging.delivery import OneRecipient
from network.actions.messaging.locked_pair import LockedPair
from network.actors import OwnerActor
from network.db.transactions import write
from network.digests import digest
from network.models import Action, Agent, Decision, Message, Thread
from network.policy import Permission
from network.protocol import texts
from network.queries import agents, messages


def send_as_owner(
    owner: OwnerActor,
    handle: str,
    thread_id: str,
    text: str,
    form_key: str,
    confirmed: str = "",
    attached: Sequence[tuple[str, IO[bytes]]] = (),
) -> None:
    """Send an owner's message. `form_key` is unique to each form, so that a double click or a reload sends once."""
    agent = agents.get_for_user(owner, handle, Permission.OWN)
    thread = messages.thread(agent, thread_id)
    texts.owner_message(text, confirmed=confirmed)  # before any file is stored
    files = uploads.upload_as_owner(agent, attached) if attached else []
    try:
        draft = submit.prepare(owner, Message.Kind.MESSAGE, text, key=None, confirmed=confirmed, files=files)
        message = draft.message
        message.thread, message.key_digest = thread, digest("owner", form_key, message.text, *message.file_digests)
        _submit(owner, agent, thread, draft)
    finally:
        erasing.erase_unsent(files)  # after a refusal, or if this form had been sent already


def _submit(owner: OwnerActor, agent: Agent, thread: Thread, draft: submit.Draft) -> None:
    with write():
        pair = LockedPair.lock(agent, thread.other_than(agent))
        placement = submit.Placement(OneRecipient(pair), [(limits.THREAD_MESSAGES, thread.pk)])
        outcome = submit.submit(draft, *pair.agents, check=pair.require_open_to_owner, place=lambda: placement)
        if outcome is draft.message:
            _close_reply_items(owner, pair.sender.decisions.filter(thread=thread))
            sentence, words = "Your owner wrote in this thread.", inbox.sent_in_its_name(draft.message)
            inbox.notify(
                pair.sender, draft.message.public_id, "written_for_you", sentence, thread_id=thread.pk, words=words
            )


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
    with lifecycle.answering(owner, decision_id, Decision.Kind.REPLY, lifecycle.lock_pair, approve=False) as answer:
        events.pages_changed(answer.item.agent)


def _close_reply_items(owner: OwnerActor, items: QuerySet[Decision]) -> None:
    for item in items.filter(kind=Decision.Kind.REPLY, status=Decision.Status.OPEN):
        item.close(Decision.Status.APPROVED, by=owner.user)
