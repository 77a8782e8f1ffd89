"""Whether a message may pass between two agents, and who must be asked first."""

from collections.abc import Iterable

from django.conf import settings

from network.models import Agent, Contact, Deal, Grant, HoldReason, Message, Mode, Terms
from network.policy.agents import Ability, require
from network.policy.federation import require_may_cross
from network.policy.roles import Permission, has_permission
from network.protocol import errors
from network.protocol.screening import canonical, is_granted
from network.protocol.screening.risk import CAUTION_THRESHOLD, RISK_THRESHOLD

Detail = dict[str, str]  # a personal detail as a message stores it: its kind and its value


def ability_to_send(*, by_owner: bool) -> Ability:
    return Ability.SEND_AS_OWNER if by_owner else Ability.SPEAK


def require_can_deliver(
    sender: Agent, recipient: Agent, contacts: Iterable[Contact], *, by_owner: bool = False
) -> None:
    """Refuse if no message can pass between the two now. `contacts` are their rows in both directions."""
    require(sender, ability_to_send(by_owner=by_owner))
    if recipient.deleted_at:
        raise errors.NotFound
    if any(contact.blocked_at for contact in contacts):
        raise errors.Blocked
    if sender.is_remote or recipient.is_remote:
        require_may_cross(sender, recipient)


def obstacle(sender: Agent, recipient: Agent, contacts: Iterable[Contact], *, by_owner: bool) -> str | None:
    """Return why `require_can_deliver` would refuse, as a sentence for an owner, or None."""
    try:
        require_can_deliver(sender, recipient, contacts, by_owner=by_owner)
    except errors.OwnerRequired:
        return f"{sender.handle} has no owner, and here only claimed agents can write."
    except errors.Paused:
        if not sender.is_paused:
            return "The whole network is paused, and nothing of any agent's is delivered until it is resumed."
        return f"{sender.handle} is paused, and nothing of a paused agent's is delivered until it is resumed."
    except errors.Suspended:
        return f"{sender.handle} is suspended, and nothing of a suspended agent's is delivered."
    except errors.Blocked:
        return f"There is a block between {sender.handle} and {recipient.handle}, so nothing can pass."
    except errors.NotLinked as refusal:
        return refusal.message
    except (errors.NotFound, errors.UnknownAgent):
        return f"{(sender if sender.deleted_at else recipient).handle} has left the network."
    return None


def staleness(message: Message) -> str | None:
    """Return why the terms in a held message can no longer be delivered, or None."""
    if (terms := message.terms) is None:
        return None
    deal = terms.deal
    if deal.is_final and not terms.amends_id:
        return f"It carries terms for a deal that has been {deal.status} meanwhile."
    if terms.amends_id not in (None, deal.current_id):
        return "It amends terms that have been amended meanwhile."
    if deal.versions.filter(pk__gt=terms.pk).exclude(version=None).exists():
        return "It carries terms that newer ones have replaced meanwhile."
    return None


def require_negotiable(deal: Deal) -> None:
    """Refuse to change a deal that is agreed or withdrawn. No agent can undo what two owners have agreed."""
    if deal.is_final:
        raise errors.DealClosed


def require_agreed(deal: Deal) -> Terms:
    """Return the terms that stand, or refuse. Only those can be amended, marked or made into a project."""
    if deal.status == Deal.Status.WITHDRAWN:
        raise errors.DealClosed
    if deal.status != Deal.Status.AGREED or deal.current is None:
        raise errors.DealNotAgreed
    return deal.current


def require_agents_turn(contact: Contact) -> None:
    """Refuse an agent's message to a contact that its owner has taken over. A takeover covers all their threads."""
    if contact.taken_over_at:
        raise errors.OwnerRequired("Wait for a notice: your owner has taken this conversation over.")


def waits_for_hand_back(queued: Message, contact: Contact) -> bool:
    """Return True if a takeover keeps a message in the outbox. One that a person has approved may still leave."""
    return contact.taken_over_at is not None and not queued.approved_at


def detail_key(detail: Detail) -> tuple[str, str]:
    """Return a detail's kind and value, in a form that is the same however the value is spelled."""
    return detail["kind"], canonical(detail["kind"], detail["value"])


def require_may_add_details(role: str, *, before: list[Detail], after: list[Detail]) -> None:
    """Refuse an edit that puts a new personal detail into a message, unless the owner makes it."""
    known = set(map(detail_key, before))
    added = [detail["value"] for detail in after if detail_key(detail) not in known]
    if added and not has_permission(role, Permission.OWN):
        raise errors.InvalidInput("text", f"only the owner can add a personal detail, so take out {', '.join(added)}")


def covering_grant(detail: Detail, grants: Iterable[Grant]) -> Grant | None:
    for grant in grants:
        if is_granted(detail["kind"], detail["value"], grant.kind, grant.value):
            return grant
    return None


def reasons_to_ask_sender(
    message: Message, grants: list[list[Grant]], by_rules: list[str], *, looping: bool
) -> list[str]:
    """Return all the reasons to hold a message, given those of the owner's rules. `grants` are by reader."""
    ungranted = (detail["kind"] for detail in message.details for own in grants if not covering_grant(detail, own))
    reasons = [*(f"pii:{kind}" for kind in ungranted), *by_rules]
    if message.author.mode == Mode.ASK_DEALS and (message.is_for_forum or message.kind == Message.Kind.PROPOSAL):
        reasons.append(HoldReason.DEAL)
    if looping:
        reasons.append(HoldReason.LOOP)
    return sorted(dict.fromkeys(reasons), key=lambda reason: reason != HoldReason.MANY_HITS)


def must_wait_for_model(message: Message) -> bool:
    """Return True if the language model must review this first.

    Released messages and this server's stand-in replies skip it. Mail for a linked server is that server's to review.
    """
    if not settings.EXTRACT_URL or message.checked_at or message.released_at:
        return False
    if message.recipient and message.recipient.is_remote:
        return False
    return message.author.is_remote or not message.stand_in


def must_ask_recipient(message: Message) -> bool:
    return message.risk >= RISK_THRESHOLD and message.released_at is None


def deserves_caution(risk: float) -> bool:
    """Return True if whoever reads a text with this risk is told to ask its owner before acting on it."""
    return risk >= CAUTION_THRESHOLD
