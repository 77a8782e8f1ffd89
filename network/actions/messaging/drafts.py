"""Approving a message that a connector keeps on its own machine, and then letting exactly that message through once."""

from network import events, limits, policy
from network.actions import budgets
from network.actions.agents import grants
from network.actions.decisions import lifecycle
from network.actions.messaging import inbox
from network.actions.messaging.locked_pair import LockedPair
from network.actors import AgentActor, OwnerActor
from network.db.transactions import lock, scrub_after_commit, write
from network.models import Action, ConnectorDraft, Decision, Grant, Message
from network.policy import Ability, CannotDecide, Permission
from network.protocol import drafts as masking
from network.protocol import texts
from network.protocol.errors import ApprovalMismatch
from network.protocol.requests import DraftApproval, NewDraft
from network.queries import agents, contacts, drafts, messages, obstacles, owner_rules

KIND = Decision.Kind.DRAFT


def show(actor: AgentActor, request: NewDraft) -> ConnectorDraft:
    """Ask the owner about a draft. A retry has the same hash, and gets the same item."""
    policy.require(actor.agent, Ability.SPEAK)
    texts.refuse_secrets({"masked_text": request.masked_text})
    recipient = agents.counterpart(actor.agent, request.handle)
    with write():
        pair = LockedPair.lock(actor.agent, recipient)
        pair.require_open()
        policy.require_agents_turn(pair.outward)
        if earlier := drafts.of(pair.sender).filter(text_hash=request.hash).first():
            return earlier
        budgets.spend(limits.QUESTIONS, pair.sender)
        message = Message(sender=pair.sender, recipient=pair.recipient, text=request.masked_text)
        message.thread = messages.thread_with(*pair.agents, request.thread_id) if request.thread_id else None
        message.kind = Message.kind_for(request.kind, request.thread_id)
        reasons = [f"pii:{kind}" for kind in dict.fromkeys(request.kinds)]
        reasons += owner_rules.reasons_to_ask_sender(message, [], pair.outward)
        item = Decision(agent=pair.sender, other=recipient, kind=KIND, thread=message.thread, reasons=reasons)
        item.what = f"May I send {recipient.handle} a message that has a personal detail in it?"
        lifecycle.open_item(item)
        events.record(pair.sender, Action.DRAFT_SHOWN, by=actor, other=recipient, about=item.public_id)
        return ConnectorDraft.objects.create(
            decision=item, masked_text=request.masked_text, text_hash=request.hash, kind=message.kind
        )


def withdraw(actor: AgentActor, draft_id: str) -> ConnectorDraft:
    """Take the question back, if the owner has not answered it."""
    with write():
        (agent,) = lock(actor.agent)
        draft = drafts.get(agent, draft_id)
        if draft.decision.is_answerable:
            draft.decision.close(Decision.Status.WITHDRAWN)
            _erase(draft)
            events.pages_changed(agent)
    return draft


def answer(owner: OwnerActor, decision_id: str, *, approve: bool, note: str = "", for_good: bool = False) -> None:
    """Approve the draft this once, or decline it. `for_good` also grants its kinds of detail for that contact."""
    with lifecycle.answering(owner, decision_id, KIND, lifecycle.lock_pair, approve=approve, note=note) as given:
        item, (agent, recipient) = given.item, given.locked.agents
        if not approve:
            _erase(item.draft)
        elif obstacle := obstacles.why_not_sendable(agent, recipient):
            raise CannotDecide(f"{obstacle} The draft still waits.")
        elif for_good:
            policy.require_permission(given.role, Permission.OWN)
            for kind in set(item.detail_kinds).intersection(Grant.Kind.values):
                grants.allow(owner, agent, recipient, kind)
        action = Action.DRAFT_APPROVED if approve else Action.DRAFT_DECLINED
        events.record(agent, action, by=owner, other=recipient, about=item.public_id)
        outcome = "approved your draft. Your connector sends it by itself" if approve else "declined your draft"
        inbox.notify_of(item, "approved" if approve else "declined", f"{given.who} {outcome}.")


def matching(pair: LockedPair, message: Message, approval: DraftApproval) -> ConnectorDraft:
    """Return the approved draft that this message is. Refuse if its recipient, words or values are any others."""
    draft = drafts.get(pair.sender, approval.id)
    item = draft.decision
    is_same = (
        (item.other_id, item.thread_id, draft.kind) == (pair.recipient.pk, message.thread_id, message.kind)
        and masking.text_hash(approval.salt, message.text) == draft.text_hash
        and masking.is_masked_form(draft.masked_text, message.text)
    )
    if not is_same or drafts.status(draft) not in ("approved", "sent"):
        raise ApprovalMismatch
    return draft


def spend_approval(approval: DraftApproval, pair: LockedPair, message: Message) -> None:
    """Use the approval up on this message. If there is now a reason that the owner did not see, the gate holds it."""
    draft = drafts.get(pair.sender, approval.id)
    item, message.recipient = draft.decision, pair.recipient
    reasons = owner_rules.reasons_to_ask_sender(message, [contacts.grants(*pair.agents)], pair.outward)
    deciders = pair.sender.memberships.filter(role__in=policy.roles_with(Permission.DECIDE))
    check, allowed = owner_rules.check_for(pair.sender), pair.outward.allowed_terms
    hides_a_hit = not check.hits(message.text, allowed) <= check.hits(draft.masked_text, allowed)
    was_shown = set(reasons) <= set(item.reasons) and not hides_a_hit and not message.files
    if was_shown and (decider := deciders.filter(user=item.decided_by_id or 0).first()):
        message.approved_by, message.approved_as, message.approved_at = decider.user, decider.role, item.closed_at
    message.save()
    draft.message = message
    draft.save(update_fields=["message"])


def _erase(draft: ConnectorDraft) -> None:
    draft.masked_text = ""
    draft.save(update_fields=["masked_text"])
    scrub_after_commit()
