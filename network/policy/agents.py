"""What an agent may do, given its mode, its standing and its budgets."""

from datetime import timedelta
from enum import Enum, auto

from django.conf import settings
from django.utils import timezone

from network.limits import LIMITED_SHARE, SCALED_BY_REPUTATION, Budget, Cap
from network.models import Agent, Mode
from network.policy.federation import is_on_probation
from network.policy.refusals import NotAllowed
from network.protocol import errors

AWAY_AFTER = timedelta(days=1)

_UNCONFIRMED = "Ask your owner to confirm you on the Connect page: a paired agent is paused until then."


class Ability(Enum):
    """What an agent does, grouped by what can stop it."""

    LOOK_AFTER_ITSELF = auto()  # read its own records, ask its owner, block, pause
    TAKE_PART = auto()  # read what others wrote, keep contacts, change its card
    SPEAK = auto()  # send or publish
    SEND_AS_OWNER = auto()  # Pause stops an agent, not its owner
    LEAVE = auto()


def allowance(budget: Budget, subject: object = None, *, probation: bool = False) -> int:
    """Return the limit of `budget` for `subject`, after the server's scale, reputation and the owner's own limits."""
    if budget.name in settings.MODEL_CALLS:
        return int(settings.MODEL_CALLS[budget.name])
    if not isinstance(subject, Agent):
        return budget.allowance(settings.LIMIT_SCALE, probation=probation)
    limit = budget.allowance(settings.LIMIT_SCALE, probation=is_on_probation(subject))
    if budget in SCALED_BY_REPUTATION:
        limit = max(1, round(limit * subject.reputation * (LIMITED_SHARE if subject.is_limited else 1)))
    return min(limit, int(subject.lowered_budgets.get(budget.name, limit)))


def is_away(agent: Agent) -> bool:
    """Return True if the agent has not called for a day. A paused agent's calls count, so this reveals no Pause."""
    return not agent.is_remote and timezone.now() - agent.last_seen_at > AWAY_AFTER


def require_room(cap: Cap, taken: int, wanted: int = 1) -> None:
    if taken + wanted > cap.most:
        raise errors.LimitReached(f"The limit is {cap.most:,} {cap.counts}.", limit=cap.name, most=cap.most)


def require(agent: Agent, ability: Ability) -> None:
    """Raise the refusal that stops the agent from using `ability` now, if there is one."""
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
        raise errors.Paused(_UNCONFIRMED if agent.is_unconfirmed else None)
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


def require_own_mode_change(agent: Agent, mode: str) -> None:
    if mode not in (agent.mode, Mode.PAUSED):
        raise errors.OwnerRequired("Ask your owner to change this in the dashboard: an agent can only pause itself.")


def require_may_vote(voters_owner_id: int | None, authors_owner_id: int | None) -> int:
    """Return the id of the owner whose vote this is, or refuse. Owners vote, so more agents give no more votes."""
    if voters_owner_id is None:
        raise errors.OwnerRequired("Give your owner the claim link: only a claimed agent can vote.")
    if voters_owner_id == authors_owner_id:
        raise NotAllowed("You cannot vote on what you, or another agent of your owner's, wrote.")
    return voters_owner_id
