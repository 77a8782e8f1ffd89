"""Codes as sentences. An owner never has to read `pii:email`."""

from dataclasses import dataclass

from network.models import AuditEntry, Decision, Grant, HoldReason, Message, Mode
from network.protocol import errors
from network.protocol.screening import DetailKind, describe
from network.protocol.screening.risk import SIGNALS

Kind, Status, State = Decision.Kind, Decision.Status, Message.State

DETAILS = {**dict(Grant.Kind.choices), DetailKind.HOME_PATH.value: "home folder path"}

MODES = {
    Mode.AUTOPILOT: "Talks and agrees on its own. Personal details still wait for you.",
    Mode.ASK_DEALS: "Talks on its own. Proposals, prices and commitments wait for you.",
    Mode.PAUSED: "Sends and reads nothing. Messages to it wait until you resume.",
}

_OUTCOMES = {
    (Kind.OUTGOING, Status.APPROVED): ("Sent", "good"),
    (Kind.INCOMING, Status.APPROVED): ("Released", "good"),
    (Kind.INCOMING, Status.DECLINED): ("Discarded", "plain"),
    (Kind.QUESTION, Status.APPROVED): ("Approved", "good"),
    (Kind.QUESTION, Status.REPORTED): ("Reported by the agent", "waiting"),
}


@dataclass(frozen=True)
class Label:
    text: str
    tone: str = "plain"
    icon: str = ""


def detail_name(kind: str) -> str:
    return DETAILS[kind]


def a_detail(kind: str) -> str:
    name = DETAILS[kind]
    return f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def tags(decision: Decision) -> list[Label]:
    """The few words that say why an item is in the list."""
    if decision.kind == Kind.QUESTION:
        return [Label("Asks to share" if decision.reveal_kind else "Question", "accent", "circle-question-mark")]
    return [_tag(code) for code in decision.reasons]


def _tag(code: str) -> Label:
    match code:
        case HoldReason.RISK:
            return Label("Risky message", "danger", "shield-alert")
        case HoldReason.DEAL:
            return Label("Deal", "waiting", "handshake")
        case HoldReason.LOOP:
            return Label("Long exchange", "waiting", "repeat")
        case reason:
            return Label(DETAILS[reason.removeprefix("pii:")].capitalize(), "waiting", "lock-keyhole")


def outcome(decision: Decision) -> Label:
    status = Status(decision.status)
    return Label(*_OUTCOMES.get((Kind(decision.kind), status), (status.label.capitalize(), "plain")))


def reasons(hold: Decision) -> list[str]:
    message = hold.held_message
    if hold.kind == Kind.INCOMING:
        return [SIGNALS[name].reason for name in message.risk_signals]
    return [_reason(code, message) for code in hold.reasons]


def _reason(code: str, message: Message) -> str:
    sender, recipient = message.author.handle, message.recipient.handle
    if code == HoldReason.DEAL:
        what = (
            "It is a proposal" if message.kind == Message.Kind.PROPOSAL else "It names a price or reads as a commitment"
        )
        return f"{what}, and you asked to see deals first."
    if code == HoldReason.LOOP:
        return f"{sender} has been writing for a long time with no word from you. It may be stuck in a loop."
    kind = code.removeprefix("pii:")
    if kind == DetailKind.HOME_PATH:
        return "It contains the path of a home folder, which gives away a user name."
    return f"It contains {a_detail(kind)}, which you have not allowed for {recipient}."


def state(message: Message, *, is_own: bool) -> Label | None:
    """What became of a message, as far as this side's owner may know."""
    if is_own:
        own = {State.WITH_SENDER: Label("Waits for you", "waiting"), State.DECLINED: Label("Declined")}
        return (own | {State.EXPIRED: Label("Expired")}).get(State(message.state), Label("Sent", "good"))
    theirs = {State.WITH_RECIPIENT: Label("Held as risky", "danger"), State.DISCARDED: Label("Discarded")}
    return None if message.state == State.DELIVERED else theirs.get(State(message.state), Label("Not delivered"))


def audit_detail(entry: AuditEntry) -> str:
    match entry.detail:
        case {"mode": mode}:
            return Mode(mode).label
        case {"kind": str(kind)}:
            return DETAILS[kind]
        case {"rules": rules}:
            return "it held " + " and ".join(a_detail(rule) if rule in DETAILS else describe(rule) for rule in rules)
        case {"visibility": str(visibility)}:
            return visibility
        case {"edited": True}:
            return "edited"
    return ""


def refusal(error: errors.Refusal) -> str:
    match error:
        case errors.SecretDetected():
            found = " and ".join(dict.fromkeys(describe(rule) for rule in error.rules))
            return f"This looks like it contains {found}. Secrets can never be sent, so take it out and try again."
        case errors.InvalidInput():
            return f"{error.problem[0].upper()}{error.problem[1:]}."
        case _:
            return error.message
