"""Whether an agent may pay now. The connector asks just before it signs, and the relay before it submits."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from network import chain, events, limits, nudges, policy
from network.actions import asking, budgets
from network.actions.line import Line
from network.actors import AgentActor
from network.models import Action, Agent, Decision, HoldReason, Mode, Payment, Wallet
from network.policy import Ability
from network.protocol.errors import IdempotencyConflict, InvalidInput, OwnerRequired
from network.protocol.wallet import VALID_SECONDS, Clearance, NewReceipt, as_millionths
from network.queries import agents, contacts, messages, wallets
from network.transactions import write

State, Status = Payment.State, Decision.Status

APPROVAL_LIFETIME = timedelta(days=1)
LIFETIME = timedelta(seconds=VALID_SECONDS)  # of an authorisation
CLOCKS_DIFFER = timedelta(minutes=1)  # between the machines of one server
NEW_ADDRESS = "new_address"  # a reason to ask the owner: the payee's wallet is not the pinned one


@dataclass(frozen=True)
class Wish:
    to_address: str
    value: int
    nonce: str
    thread_id: str | None = None
    over_cap: str | None = None


def ask(actor: AgentActor, request: Clearance) -> Payment:
    chain.current()
    policy.require(actor.agent, Ability.SPEAK)
    if bool(request.nonce) == bool(request.over_cap):
        raise InvalidInput("nonce", "it should be given, unless over_cap is")
    payee = agents.counterpart(actor.agent, request.to_handle, "to_handle")
    wish = Wish(
        request.to_address, as_millionths(request.amount_usdc), request.nonce or "", request.thread_id, request.over_cap
    )
    with write():
        return clear(actor, Line.lock(actor.agent, payee), wish)


def clear(actor: AgentActor, line: Line, wish: Wish) -> Payment:
    """Its state is then `asked` if it must wait. The same nonce gets the same answer, unless it has been stopped."""
    agents.require_credential_stands(actor, line.sender)
    line.require_open()
    policy.require_agents_turn(line.outward)
    if line.outward.saved_at is None:
        raise InvalidInput("to_handle", "it should name a saved contact; writing to an agent does not save it")
    payment = _new(line, wish.thread_id)
    payment.value = wish.value
    if payment.to_address != wish.to_address:
        raise InvalidInput("to_address", "it should be the wallet that this contact has bound")
    if wish.nonce and (earlier := line.sender.payments_made.filter(nonce=wish.nonce).first()):
        if (earlier.payee_id, earlier.to_address, earlier.value) != (line.recipient.pk, wish.to_address, wish.value):
            raise IdempotencyConflict("Use a new nonce: this one was spent on another payment.")
        if line.sender.mode != Mode.AUTOPILOT and not _was_approved_within(earlier, APPROVAL_LIFETIME + LIFETIME):
            raise OwnerRequired("Your owner must now approve this, so let any authorisation expire and ask again.")
        is_stale = not _is_within(earlier.cleared_at or earlier.created_at, LIFETIME)
        must_watch_anew = earlier.state == State.FAILED or (earlier.state == State.CLEARED and is_stale)
        return _go(actor, line, earlier, wish.nonce) if must_watch_anew else earlier

    asked = _asked_about(payment)
    if wish.over_cap:
        reason = f"cap:{wish.over_cap}"
    elif wish.to_address != line.outward.pinned_address:
        reason = NEW_ADDRESS
    else:
        approvals = asked.filter(decision__status=Status.APPROVED).select_related("decision")
        approved = next((one for one in approvals if _was_approved_within(one, APPROVAL_LIFETIME)), None)
        if approved or line.sender.mode == Mode.AUTOPILOT:
            return _go(actor, line, approved or payment, wish.nonce)
        reason = HoldReason.DEAL
    waiting = asked.filter(decision__reasons=[reason], decision__status=Status.OPEN)
    return waiting.first() or _ask_owner(actor, line, payment, reason)


def note_receipt(actor: AgentActor, request: NewReceipt) -> Payment:
    """Only a claim, which a worker checks. A paused agent may make it, since the money has moved already."""
    chain.current()
    payee = agents.counterpart(actor.agent, request.to_handle, "to_handle")
    with write():
        line = Line.lock(actor.agent, payee)
        policy.require(line.sender, Ability.CARRY_OWNERS_WORDS)
        made = line.sender.payments_made.filter(payee=payee)
        by_nonce = made.filter(nonce=request.nonce).first() if request.nonce else None
        payment = by_nonce or made.filter(tx_hash=request.tx_hash).first()
        if payment is None:
            budgets.spend(limits.PAYMENTS, line.sender)
            payment = _new(line, request.thread_id)
            payment.state, payment.cleared_at = State.CLEARED, timezone.now()
        if payment.state != State.CONFIRMED and payment.tx_hash != request.tx_hash:
            payment.state, payment.tx_hash = State.CLEARED, request.tx_hash
        if payment.state == State.CLEARED:
            payment.due_at = timezone.now()
            payment.save()
            nudges.run_task("watch_chain")
            events.pages_changed(line.sender)
    return payment


def _new(line: Line, thread_id: str | None) -> Payment:
    if not contacts.listed(line.sender).filter(other=line.recipient).exists():
        raise InvalidInput("to_handle", "it should name a saved contact")
    ends = {"from_address": wallets.required(line.sender, "from").address}
    ends["to_address"] = wallets.required(line.recipient, "to_handle").address
    thread = messages.thread_with(line.sender, line.recipient, thread_id) if thread_id else None
    return Payment(payer=line.sender, payee=line.recipient, thread=thread, chain_id=chain.current().id, **ends)


def _was_approved_within(payment: Payment, period: timedelta) -> bool:
    approved_at = payment.decision.closed_at if payment.decision else None
    return approved_at is not None and _is_within(approved_at, period)


def _is_within(moment: datetime, period: timedelta) -> bool:
    """A moment in the future was stamped by a fast clock, and would otherwise outlast the period."""
    return -CLOCKS_DIFFER < timezone.now() - moment < period


def _asked_about(payment: Payment) -> QuerySet[Payment]:
    same = {name: getattr(payment, name) for name in ("payer", "payee", "to_address", "value", "chain_id")}
    return Payment.objects.filter(state=State.ASKED, **same).order_by("pk")


def _go(actor: AgentActor, line: Line, payment: Payment, nonce: str) -> Payment:
    budgets.spend(limits.PAYMENTS, line.sender)
    overtaken = Decision.objects.filter(payment__in=_asked_about(payment), status=Status.OPEN)
    overtaken.update(status=Status.WITHDRAWN, closed_at=timezone.now())
    payment.state, payment.nonce = State.CLEARED, nonce
    payment.cleared_at = payment.due_at = timezone.now()
    payment.save()
    events.record(line.sender, Action.PAYMENT_CLEARED, by=actor, other=line.recipient, about=payment.public_id)
    return payment


def _ask_owner(actor: AgentActor, line: Line, payment: Payment, reason: str) -> Payment:
    budgets.spend(limits.QUESTIONS, line.sender)
    item = Decision(agent=line.sender, other=line.recipient, kind=Decision.Kind.PAYMENT, thread=payment.thread)
    item.reasons = [reason]
    payment.state, payment.decision = State.ASKED, asking.open_item(item)
    payment.save()
    events.record(line.sender, Action.PAYMENT_ASKED, by=actor, other=line.recipient, about=payment.public_id)
    return payment


def forget(agent: Agent) -> None:
    """For an agent that is being deleted. The other side keeps what was confirmed, until it is deleted too."""
    agent.payments_made.exclude(state=State.CONFIRMED, payee__deleted_at=None).delete()
    agent.payments_received.exclude(payer__deleted_at=None).delete()
    Wallet.objects.filter(agent=agent).delete()
