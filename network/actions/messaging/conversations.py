"""An owner writes in a thread, starts one, proposes terms, takes over or hands back. Pause stops none of this."""

from collections.abc import Sequence
from typing import IO

from django.utils import timezone

from network import events, limits, policy
from network.actions.agents import registration
from network.actions.deals import proposals
from network.actions.files import erasing, uploads
from network.actions.messaging import holding, inbox, send_limits, submit, unread_mail
from network.actions.messaging.delivery import OneRecipient
from network.actions.messaging.locked_pair import LockedPair
from network.actors import OwnerActor
from network.db.transactions import write
from network.digests import digest
from network.models import Action, Agent, Message, Thread
from network.policy import CannotDecide, Permission
from network.protocol import texts
from network.protocol.deals import NewTerms
from network.queries import agents, messages
from network.realtime import notify

Kind = Message.Kind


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
    if attached:
        policy.require_local(thread.other_than(agent), "Files")
    files = uploads.upload_as_owner(agent, attached) if attached else []
    try:
        draft = submit.prepare(owner, Kind.MESSAGE, text, key=None, confirmed=confirmed, files=files)
        _submit(agent, thread.other_than(agent), thread, draft, form_key)
    finally:
        erasing.erase_unsent(files)  # after a refusal, or if this form had been sent already


def write_first(
    owner: OwnerActor, handle: str, other_id: str, text: str, terms: NewTerms | None, form_key: str, confirmed: str = ""
) -> Thread:
    """Start a conversation with a message, and perhaps with terms after it. Both are sent, or neither."""
    agent = agents.get_for_user(owner, handle, Permission.OWN)
    other = agents.counterpart_by_id(agent, other_id)
    intro = submit.prepare(owner, Kind.INTRO, text, key=None, to=[other_id], confirmed=confirmed)
    proposal = _as_proposal(owner, terms) if terms else None
    with write():
        thread = _submit(agent, other, None, intro, form_key)
        if proposal:
            _submit(agent, other, thread, proposal, form_key, terms)
    return thread


def propose_as_owner(owner: OwnerActor, handle: str, thread_id: str, terms: NewTerms, form_key: str) -> None:
    """Propose a new deal in a conversation. Sending its terms is this side's approval."""
    agent = agents.get_for_user(owner, handle, Permission.OWN)
    thread = messages.thread(agent, thread_id)
    _submit(agent, thread.other_than(agent), thread, _as_proposal(owner, terms), form_key, terms)


def _as_proposal(owner: OwnerActor, terms: NewTerms) -> submit.Draft:
    return submit.prepare(owner, Kind.PROPOSAL, proposals.as_text(terms), key=None)


def _submit(
    agent: Agent, other: Agent, thread: Thread | None, draft: submit.Draft, form_key: str, terms: NewTerms | None = None
) -> Thread:
    """Submit an owner's draft, and return its thread, which is a new one if `thread` is None."""
    message = draft.message
    message.thread, message.key_digest = thread, digest("owner", form_key, message.text, *message.file_digests)

    def check() -> None:
        pair.require_open_to_owner()
        if pair.sender.is_unconfirmed:
            raise CannotDecide(f"Confirm {agent.handle} on the Connect page first.")
        holding.require_may_write_first(pair)
        send_limits.require_not_unanswered(pair)

    def place() -> submit.Placement:
        if thread is None:
            registration.record_consent(pair.sender)  # its owner accepted the terms at sign-up
        message.thread = within = thread or Thread.objects.create(starter=pair.sender, peer=pair.recipient)
        message.terms = proposals.open_deal(terms, pair, within) if terms else None
        return submit.Placement(OneRecipient(pair), [(limits.THREAD_MESSAGES, within.pk)], contact=pair.outward)

    with write():
        pair = LockedPair.lock(agent, other)
        outcome = submit.submit(draft, *pair.agents, check=check, place=place)
        if not isinstance(outcome, Message) or outcome.thread is None:
            raise CannotDecide("That could not be sent.")
        if outcome is message:
            sentence, words = "Your owner wrote in this thread.", inbox.sent_in_its_name(message)
            inbox.notify(
                pair.sender, message.public_id, "written_for_you", sentence, thread_id=message.thread_id, words=words
            )
        return outcome.thread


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
            unread_mail.clear(pair.outward, None, by=owner.user)
            if other.server_id:
                notify.run_task("call_peers", other.server_id)
            sentence = "Your owner has handed this conversation back. Read the thread before you go on."
        inbox.notify(agent, thread.public_id, "taken_over" if taken else "handed_back", sentence, thread_id=thread.pk)
        events.record(agent, Action.TAKEN_OVER if taken else Action.HANDED_BACK, by=owner, other=other)
