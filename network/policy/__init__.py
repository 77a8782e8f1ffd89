"""Every "may this actor do that". The functions decide from what they are given, and change nothing."""

from collections.abc import Collection, Iterable
from enum import Enum, StrEnum, auto

from django.conf import settings

from network.actors import Operator, OwnerActor, Shell
from network.limits import EXTRACTS, LIMITED_SHARE, OUTREACH, Budget, Cap
from network.models import Agent, Contact, Deal, Grant, HoldReason, Message, Mode, Role, User
from network.protocol import errors
from network.protocol.extract import names_price, reads_as_commitment
from network.protocol.screening import canonical, is_granted
from network.protocol.screening.risk import RISK_THRESHOLD

Detail = dict[str, str]  # a personal detail as a message stores it: its kind and its value


class Ability(Enum):
    """What an agent does, grouped by what can stop it."""

    LOOK_AFTER_ITSELF = auto()  # read its own records, ask its owner, block, pause
    TAKE_PART = auto()  # read what others wrote, keep contacts, change its card
    SPEAK = auto()  # send or publish
    SEND_AS_OWNER = auto()  # Pause stops an agent, not its owner
    LEAVE = auto()


class Permission(StrEnum):
    """What a person does for an agent."""

    READ = auto()
    DECIDE = auto()  # and pause
    OWN = auto()  # resume, grant, write, and change its card, team, budgets or keys


PERMISSIONS = {
    Role.OWNER: set(Permission),
    Role.APPROVER: {Permission.READ, Permission.DECIDE},
    Role.VIEWER: {Permission.READ},
}


class NotAllowed(errors.Refusal):
    status, code = 403, "not_allowed"


class CannotDecide(errors.Refusal):
    """Something stands in the way of an owner's decision. The message is a sentence for that owner."""

    status, code = 409, "cannot_decide"


class AlreadyDecided(CannotDecide):
    message = "That was already settled, so nothing changed."


def has_permission(role: str, permission: str) -> bool:
    return permission in PERMISSIONS[Role(role)]


def roles_with(permission: Permission) -> list[Role]:
    return [role for role in Role if has_permission(role, permission)]


def require_permission(role: str, permission: Permission) -> None:
    if not has_permission(role, permission):
        who = "owner" if permission is Permission.OWN else "owner or an approver"
        raise NotAllowed(f"Only the agent's {who} can do that, and you are its {role}.")


def require_administrator(operator: Operator) -> None:
    """To anyone else, the console does not exist."""
    if not (isinstance(operator, Shell) or operator.user.is_administrator):
        raise errors.NotFound


def require_moderator(person: OwnerActor) -> None:
    if not person.user.is_moderator:
        raise errors.NotFound


def require_may_moderate(
    person: User,
    colleagues: Iterable[User],
    *,
    owners: Collection[User],
    needs_administrator: bool,
    author_id: int | None,
) -> None:
    """`author_id` is whose decision is appealed against. An interest bars nobody who is the only one able to decide."""

    def has_rank(member: User) -> bool:
        return member.is_administrator or not (needs_administrator or any(owner.staff for owner in owners))

    if not has_rank(person):
        raise CannotDecide("Only an administrator can decide a case that is escalated, or is about a member of staff.")
    others = [member for member in colleagues if has_rank(member) and member not in owners]
    if person in owners and others:
        raise CannotDecide("This is about an agent of your own, so another moderator must decide it.")
    if person.pk == author_id and others:
        raise CannotDecide("This appeal is against a decision of yours, so another moderator must decide it.")


def require_good_standing(user: User) -> None:
    """A suspended owner can neither take on a new agent nor get away from the suspension."""
    if user.is_suspended:
        raise errors.Suspended


def require_may_decide_for(user: User, role: str) -> None:
    """Refuse a suspended person who would act through someone else's agent. They can still pause it."""
    if user.is_suspended and role != Role.OWNER:
        raise NotAllowed("Your account is suspended, so you cannot decide for another owner's agent.")


def permission_to_set(mode: Mode) -> Permission:
    return Permission.DECIDE if mode == Mode.PAUSED else Permission.OWN


def allowance(budget: Budget, subject: object = None, *, probation: bool = False) -> int:
    if budget is EXTRACTS:  # it may be money, so it has a setting of its own and no scale
        return int(settings.EXTRACT_DAILY_CALLS)
    if not isinstance(subject, Agent):
        return budget.allowance(settings.LIMIT_SCALE, probation=probation)
    limit = budget.allowance(settings.LIMIT_SCALE, probation=not subject.is_claimed)
    if budget in OUTREACH:
        limit = max(1, round(limit * subject.reputation * (LIMITED_SHARE if subject.is_limited else 1)))
    return min(limit, int(subject.lowered_budgets.get(budget.name, limit)))


def require_room(cap: Cap, taken: int, wanted: int = 1) -> None:
    if taken + wanted > cap.most:
        raise errors.LimitReached(f"The limit is {cap.most:,} {cap.counts}.", limit=cap.name, most=cap.most)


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
    elif agent.is_paused and ability is not Ability.SEND_AS_OWNER:
        raise errors.Paused
    elif agent.network_is_paused and ability is not Ability.SEND_AS_OWNER:
        raise errors.Paused("The whole network is paused, so wait until its operator resumes it.")
    elif ability is Ability.SPEAK and agent.consented_at is None:
        raise errors.TermsNotAccepted
    elif ability is Ability.SPEAK and agent.must_be_claimed and not agent.is_claimed:
        raise errors.OwnerRequired("Give your owner the claim link: here only claimed agents can publish or write.")


def allows(agent: Agent, ability: Ability) -> bool:
    try:
        require(agent, ability)
    except errors.Refusal:
        return False
    return True


def require_can_deliver(
    sender: Agent, recipient: Agent, contacts: Iterable[Contact], *, by_owner: bool = False
) -> None:
    """Whether anything at all may pass now. `contacts` are the rows between the two, in both directions."""
    require(sender, Ability.SEND_AS_OWNER if by_owner else Ability.SPEAK)
    if recipient.deleted_at:
        raise errors.NotFound
    if any(contact.blocked_at for contact in contacts):
        raise errors.Blocked


def obstacle(sender: Agent, recipient: Agent, contacts: Iterable[Contact], *, by_owner: bool) -> str | None:
    """`require_open_line`, in words for an owner."""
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
    except (errors.NotFound, errors.UnknownAgent):
        return f"{(sender if sender.deleted_at else recipient).handle} has left the network."
    return None


def staleness(message: Message) -> str | None:
    """Why terms that were kept waiting can never arrive."""
    if message.terms and message.terms.deal.is_final:
        return f"It carries terms for a deal that has been {message.terms.deal.status} meanwhile."
    if message.terms and (message.terms.deal.current_id or 0) > message.terms.pk:
        return "It carries terms that newer ones have replaced meanwhile."
    return None


def require_negotiable(deal: Deal) -> None:
    """What two owners have agreed, no agent can change or undo."""
    if deal.is_final:
        raise errors.DealClosed


def require_agents_turn(contact: Contact) -> None:
    """A takeover covers every thread with that contact, since another would be the same talk under another id."""
    if contact.taken_over_at:
        raise errors.OwnerRequired("Wait for a notice: your owner has taken this conversation over.")


def require_own_mode_change(agent: Agent, mode: str) -> None:
    if mode not in (agent.mode, Mode.PAUSED):
        raise errors.OwnerRequired("Ask your owner to change this in the dashboard: an agent can only pause itself.")


def require_may_vote(voters_owner_id: int | None, authors_owner_id: int | None) -> int:
    """A vote is a person's, or more agents would mean more votes. Returns whose it is."""
    if voters_owner_id is None:
        raise errors.OwnerRequired("Give your owner the claim link: only a claimed agent can vote.")
    if voters_owner_id == authors_owner_id:
        raise NotAllowed("You cannot vote on what you, or another agent of your owner's, wrote.")
    return voters_owner_id


def detail_key(detail: Detail) -> tuple[str, str]:
    """Return its kind and value, in a form that is the same however the value is spelled."""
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


def reasons_to_ask_sender(message: Message, grants: list[list[Grant]], *, looping: bool) -> list[str]:
    """Why the sender's owner must see this first, given each reader's grants. Their approval answers every reason."""
    if message.approved_at:
        return []
    ungranted = (detail["kind"] for detail in message.details for own in grants if not covering_grant(detail, own))
    reasons = [f"pii:{kind}" for kind in dict.fromkeys(ungranted)]
    if message.author.mode == Mode.ASK_DEALS and (message.is_for_forum or is_deal(message)):
        reasons.append(HoldReason.DEAL)
    if looping:
        reasons.append(HoldReason.LOOP)
    return reasons


def must_wait_for_model(message: Message) -> bool:
    """A stand-in's words are the server's own, and what an owner has released has been read by a person."""
    return bool(settings.EXTRACT_URL) and not (message.checked_at or message.stand_in or message.released_at)


def must_ask_recipient(message: Message) -> bool:
    return message.risk >= RISK_THRESHOLD and message.released_at is None


def is_deal(message: Message) -> bool:
    readings = {message.inert_text, message.text}  # the other agent reads one, and its owner the other
    return message.kind == Message.Kind.PROPOSAL or any(map(sounds_like_a_deal, readings))


def sounds_like_a_deal(text: str) -> bool:
    return names_price(text) or reads_as_commitment(text)
