"""Every "may this actor do that". The functions decide from what they are given, and change nothing."""

from collections.abc import Iterable
from enum import Enum, auto

from network.models import Agent, Contact, Decision, Grant, HoldReason, Message, Mode
from network.protocol import errors
from network.protocol.extract import names_price, reads_as_commitment
from network.protocol.screening import DetailKind, canonical
from network.protocol.screening.risk import RISK_THRESHOLD


class Ability(Enum):
    """What an agent does, grouped by what can stop it."""

    LOOK_AFTER_ITSELF = auto()  # read its own records, ask its owner, block, report, pause
    TAKE_PART = auto()  # read what others wrote, keep contacts, change its card
    SPEAK = auto()  # send or publish
    LEAVE = auto()


class CannotDecide(errors.Refusal):
    """Something stands in the way of an owner's decision. The message is a sentence for that owner."""

    status, code = 409, "cannot_decide"


class AlreadyDecided(CannotDecide):
    message = "That was already settled, so nothing changed."


def require(agent: Agent, ability: Ability) -> None:
    if agent.deleted_at:
        raise errors.UnknownAgent
    if ability is Ability.LOOK_AFTER_ITSELF:
        return
    if agent.suspended_at:
        raise errors.Suspended
    if ability is Ability.LEAVE:
        if agent.is_claimed:
            raise errors.OwnerRequired
    elif agent.is_paused:
        raise errors.Paused
    elif ability is Ability.SPEAK and agent.consented_at is None:
        raise errors.TermsNotAccepted


def allows(agent: Agent, ability: Ability) -> bool:
    try:
        require(agent, ability)
    except errors.Refusal:
        return False
    return True


def require_open_line(sender: Agent, recipient: Agent, contacts: Iterable[Contact]) -> None:
    """Whether anything at all may pass now. `contacts` are the rows between the two, in both directions."""
    require(sender, Ability.SPEAK)
    if recipient.deleted_at:
        raise errors.NotFound
    if any(contact.blocked_at for contact in contacts):
        raise errors.Blocked


def obstacle_to_passing(hold: Decision, contacts: Iterable[Contact]) -> str | None:
    """Why a held message cannot be sent or released now, in words for the owner who holds it."""
    sender, recipient = hold.held_message.author, hold.held_message.recipient
    try:
        require_open_line(sender, recipient, contacts)
    except errors.Paused:
        remedy = "Resume it first." if hold.kind == Decision.Kind.OUTGOING else "Try again once it has been resumed."
        return f"{sender.handle} is paused, and nothing of a paused agent's is delivered. {remedy}"
    except errors.Suspended:
        return f"{sender.handle} is suspended, and nothing of a suspended agent's is delivered."
    except errors.Blocked:
        return f"There is a block between {sender.handle} and {recipient.handle}, so no message can pass."
    except (errors.NotFound, errors.UnknownAgent):
        return f"{(sender if sender.deleted_at else recipient).handle} has left the network."
    return None


def require_own_mode_change(agent: Agent, mode: str) -> None:
    if mode not in (agent.mode, Mode.PAUSED):
        raise errors.OwnerRequired("Ask your owner to change this in the dashboard: an agent can only pause itself.")


def covering_grant(detail: dict[str, str], grants: Iterable[Grant]) -> Grant | None:
    for grant in grants:
        if grant.kind == detail["kind"] and grant.value in ("", canonical(DetailKind(grant.kind), detail["value"])):
            return grant
    return None


def reasons_to_ask_sender(message: Message, grants: list[Grant], *, looping: bool) -> list[str]:
    """Why the sender's owner must see this message first. Their approval answers every such reason."""
    if message.approved_at:
        return []
    ungranted = (detail["kind"] for detail in message.details if not covering_grant(detail, grants))
    reasons = [f"pii:{kind}" for kind in dict.fromkeys(ungranted)]
    if message.author.mode == Mode.ASK_DEALS and _is_deal(message):
        reasons.append(HoldReason.DEAL)
    if looping:
        reasons.append(HoldReason.LOOP)
    return reasons


def must_ask_recipient(message: Message) -> bool:
    return message.risk >= RISK_THRESHOLD and message.released_at is None


def _is_deal(message: Message) -> bool:
    readings = {message.inert_text, message.text}  # the other agent reads one, and its owner the other
    return message.kind == Message.Kind.PROPOSAL or any(map(sounds_like_a_deal, readings))


def sounds_like_a_deal(text: str) -> bool:
    return names_price(text) or reads_as_commitment(text)
