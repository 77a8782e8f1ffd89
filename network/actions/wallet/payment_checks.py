"""Deciding whether an agent may pay now. The connector asks just before it signs, and the relay before it submits."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from network import chain, events, limits, policy
from network.actions import budgets
from network.actions.decisions import lifecycle
from network.actions.messaging.locked_pair import LockedPair
from network.actors import AgentActor
from network.db.transactions import write
from network.models import Action, Agent, Decision, HoldReason, Mode, Payment, Wallet
from network.policy import Ability
from network.protocol.errors import IdempotencyConflict, InvalidInput, OwnerRequired
from network.protocol.wallet import VALID_SECONDS, Clearance, NewReceipt, as_millionths
from network.queries import agents, contacts, messages, wallets
from network.realtime import notify

State, Status = Payment.State, Decision.Status

APPROVAL_LIFETIME = timedelta(days=1)
VALID_FOR = timedelta(seconds=VALID_SECONDS)  # how long a signed authorisation can be used
CLOCK_SKEW = timedelta(minutes=1)  # between the machines of one server
NEW_ADDRESS = "new_address"  # a reason to ask the owner: the payee's wallet is not the pinned one


@dataclass(frozen=True)
class PaymentRequest:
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
    policy.require_local(payee, "Wallet payments")
    value = as_millionths(request.amount_usdc)
    wanted = PaymentRequest(request.to_address, value, request.nonce or "", request.thread_id, request.over_cap)
    with write():
        return clear(actor, LockedPair.lock(actor.agent, payee), wanted)


def clear(actor: AgentActor, pair: LockedPair, wanted: PaymentRequest) -> Payment:
    """Clear a payment, or return it as `asked` if the owner must decide. A retry of a nonce is checked again."""
    agents.require_credential_stands(actor, pair.sender)
    pair.require_open()
    policy.require_agents_turn(pair.outward)
    if pair.outward.saved_at is None:
        raise InvalidInput("to_handle", "it should name a saved contact; writing to an agent does not save it")
    payment = _new(pair, wanted.thread_id)
    payment.value = wanted.value
    if payment.to_address != wanted.to_address:
        raise InvalidInput("to_address", "it should be the wallet that this contact has bound")
    if wanted.nonce and (earlier := pair.sender.payments_made.filter(nonce=wanted.nonce).first()):
        if (earlier.payee_id, earlier.to_address, earlier.value) != (payment.payee_id, wanted.to_address, wanted.value):
            raise IdempotencyConflict("Use a new nonce: this one was spent on another payment.")
        if pair.sender.mode != Mode.AUTOPILOT and not _was_approved_within(earlier, APPROVAL_LIFETIME + VALID_FOR):
            raise OwnerRequired("Your owner must now approve this, so let any authorisation expire and ask again.")
        is_stale = not _is_within(earlier.cleared_at or earlier.created_at, VALID_FOR)
        must_watch_anew = earlier.state == State.FAILED or (earlier.state == State.CLEARED and is_stale)
        return _allow(actor, pair, earlier, wanted.nonce) if must_watch_anew else earlier

    asked = _awaiting_owner(payment)
    if wanted.over_cap:
        reason = f"cap:{wanted.over_cap}"
    elif wanted.to_address != pair.outward.pinned_address:
        reason = NEW_ADDRESS
    else:
        approvals = asked.filter(decision__status=Status.APPROVED).select_related("decision")
        approved = next((one for one in approvals if _was_approved_within(one, APPROVAL_LIFETIME)), None)
        if approved or pair.sender.mode == Mode.AUTOPILOT:
            return _allow(actor, pair, approved or payment, wanted.nonce)
        reason = HoldReason.DEAL
    waiting = asked.filter(decision__reasons=[reason], decision__status=Status.OPEN)
    return waiting.first() or _ask_owner(actor, pair, payment, reason)


def note_receipt(actor: AgentActor, request: NewReceipt) -> Payment:
    """Record a claim to have paid, for a worker to check. A paused agent may, since the money has moved already."""
    chain.current()
    payee = agents.counterpart(actor.agent, request.to_handle, "to_handle")
    policy.require_local(payee, "Wallet payments")
    with write():
        pair = LockedPair.lock(actor.agent, payee)
        policy.require(pair.sender, Ability.SEND_AS_OWNER)
        made = pair.sender.payments_made.filter(payee=payee)
        by_nonce = made.filter(nonce=request.nonce).first() if request.nonce else None
        payment = by_nonce or made.filter(tx_hash=request.tx_hash).first()
        if payment is None:
            budgets.spend(limits.PAYMENTS, pair.sender)
            payment = _new(pair, request.thread_id)
            payment.state, payment.cleared_at = State.CLEARED, timezone.now()
        if payment.state != State.CONFIRMED and payment.tx_hash != request.tx_hash:
            payment.state, payment.tx_hash = State.CLEARED, request.tx_hash
        if payment.state == State.CLEARED:
            payment.due_at = timezone.now()
            payment.save()
            notify.run_task("watch_chain")
            events.pages_changed(pair.sender)
    return payment


def _new(pair: LockedPair, thread_id: str | None) -> Payment:
    if not contacts.listed(pair.sender).filter(other=pair.recipient).exists():
        raise InvalidInput("to_handle", "it should name a saved contact")
    ends = {"from_address": wallets.required(pair.sender, "from").address}
    ends["to_address"] = wallets.required(pair.recipient, "to_handle").address
    thread = messages.thread_with(pair.sender, pair.recipient, thread_id) if thread_id else None
    return Payment(payer=pair.sender, payee=pair.recipient, thread=thread, chain_id=chain.current().id, **ends)


def _was_approved_within(payment: Payment, period: timedelta) -> bool:
    approved_at = payment.decision.closed_at if payment.decision else None
    return approved_at is not None and _is_within(approved_at, period)


def _is_within(moment: datetime, period: timedelta) -> bool:
    """Return True if `moment` is within the last `period`. A future one, stamped by a fast clock, is not."""
    return -CLOCK_SKEW < timezone.now() - moment < period


def _awaiting_owner(payment: Payment) -> QuerySet[Payment]:
    same = {name: getattr(payment, name) for name in ("payer", "payee", "to_address", "value", "chain_id")}
    return Payment.objects.filter(state=State.ASKED, **same).order_by("pk")


def _allow(actor: AgentActor, pair: LockedPair, payment: Payment, nonce: str) -> Payment:
    budgets.spend(limits.PAYMENTS, pair.sender)
    overtaken = Decision.objects.filter(payment__in=_awaiting_owner(payment), status=Status.OPEN)
    overtaken.update(status=Status.WITHDRAWN, closed_at=timezone.now())
    payment.state, payment.nonce = State.CLEARED, nonce
    payment.cleared_at = payment.due_at = timezone.now()
    payment.save()
    events.record(pair.sender, Action.PAYMENT_CLEARED, by=actor, other=pair.recipient, about=payment.public_id)
    return payment


def _ask_owner(actor: AgentActor, pair: LockedPair, payment: Payment, reason: str) -> Payment:
    budgets.spend(limits.QUESTIONS, pair.sender)
    item = Decision(agent=pair.sender, other=pair.recipient, kind=Decision.Kind.PAYMENT, thread=payment.thread)
    item.reasons = [reason]
    payment.state, payment.decision = State.ASKED, lifecycle.open_item(item)
    payment.save()
    events.record(pair.sender, Action.PAYMENT_ASKED, by=actor, other=pair.recipient, about=payment.public_id)
    return payment


def forget(agent: Agent) -> None:
    """Delete a leaving agent's wallet and payments. The other side keeps confirmed ones until it is deleted too."""
    agent.payments_made.exclude(state=State.CONFIRMED, payee__deleted_at=None).delete()
    agent.payments_received.exclude(payer__deleted_at=None).delete()
    Wallet.objects.filter(agent=agent).delete()
