"""The one way from one agent to another. A send, an approval and a release all end in `advance`."""

from dataclasses import asdict, dataclass
from typing import Self

from django.db.models import F
from django.db.models.functions import Greatest
from django.utils import timezone

from network import events, nudges, policy
from network.actions import expiry, inbox
from network.models import Action, Agent, Contact, Decision, Disclosure, Grant, HoldReason, Message, Thread
from network.protocol.extract import make_extract
from network.protocol.screening import Screening, make_inert
from network.queries import contacts
from network.transactions import lock


@dataclass(frozen=True)
class Line:
    """Two agents as they are now, locked: until the transaction ends no Pause, block or grant can come between."""

    sender: Agent
    recipient: Agent
    outward: Contact
    inward: Contact

    @classmethod
    def lock(cls, sender: Agent, recipient: Agent) -> Self:
        sender, recipient = lock(sender, recipient)
        return cls(sender, recipient, *contacts.between(sender, recipient))

    def require_open(self) -> None:
        policy.require_open_line(self.sender, self.recipient, [self.outward, self.inward])


def fill(message: Message, text: str, screening: Screening) -> None:
    """Sets all that follows from a message's text."""
    details = dict.fromkeys((str(detail.kind), make_inert(detail.value)) for detail in screening.details)
    message.text, message.inert_text = text, screening.inert
    message.extract = asdict(make_extract(screening.inert, message.kind))
    message.details = [{"kind": kind, "value": value} for kind, value in details]
    message.risk = screening.risk.score
    message.risk_signals = [signal.name for signal in screening.risk.signals]


def advance(message: Message, line: Line, *, looping: bool = False) -> Decision | None:
    """Takes a message as far as it may go now. Returns the hold that stopped it, or None if it was delivered."""
    line.require_open()
    message.sender, message.recipient = line.sender, line.recipient
    grants = contacts.grants(line.sender, line.recipient) if message.details else []

    if reasons := policy.reasons_to_ask_sender(message, grants, looping=looping):
        return _hold(message, Decision.Kind.OUTGOING, reasons)
    if policy.must_ask_recipient(message):
        hold = _hold(message, Decision.Kind.INCOMING, [HoldReason.RISK])
    else:
        hold = None
        _deliver(message, line)
    _write_ledger(message, grants)  # also when held: the other owner can read it from now on
    return hold


def _hold(message: Message, kind: Decision.Kind, reasons: list[str]) -> Decision:
    if kind == Decision.Kind.OUTGOING:
        agent, other = message.author, message.recipient
        message.state, action = Message.State.WITH_SENDER, Action.MESSAGE_HELD
    else:
        agent, other = message.recipient, message.author
        message.state, action = Message.State.WITH_RECIPIENT, Action.INCOMING_HELD
    if message.pk is None:
        message.first_hold_reason = reasons[0]
    message.save()
    events.record(agent, action, by=None, other=other, about=message.public_id, reasons=reasons)
    nudges.run_task("send_alerts")
    return Decision.objects.create(
        agent=agent,
        other=other,
        kind=kind,
        message=message,
        reasons=reasons,
        group=HoldReason.LOOP if reasons == [HoldReason.LOOP] else "",
        expires_at=expiry.deadline(message.author) if agent.is_claimed else None,
    )


def _deliver(message: Message, line: Line) -> None:
    inbox.append(message)
    now = timezone.now()
    Thread.objects.filter(pk=message.thread_id or 0).update(
        delivered_count=F("delivered_count") + 1, active_at=Greatest("active_at", message.created_at)
    )
    if not line.outward.reached:
        line.outward.reached = line.inward.heard = True
        for contact in (line.outward, line.inward):
            if contact.reached and contact.heard:
                contact.listed_at = contact.listed_at or now
            contact.save()
    events.pages_changed(line.recipient)


def _write_ledger(message: Message, grants: list[Grant]) -> None:
    for detail in message.details:
        grant = None if message.approved_at else policy.covering_grant(detail, grants)
        Disclosure.objects.get_or_create(
            message=message,
            kind=detail["kind"],
            value=detail["value"],
            defaults={
                "agent": message.author,
                "contact": message.recipient,
                "basis": Disclosure.Basis.GRANT if grant else Disclosure.Basis.APPROVAL,
                "decided_by_id": grant.granted_by_id if grant else message.approved_by_id,
            },
        )
