"""What staff may do, and what a suspension stops a person from doing."""

from collections.abc import Collection, Iterable

from network.actors import Operator, OwnerActor, Shell
from network.models import User
from network.policy.refusals import CannotDecide
from network.protocol import errors


def require_administrator(operator: Operator) -> None:
    """Raise NotFound unless the operator is an administrator, since the console is hidden from everyone else."""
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
    """Refuse a moderator who lacks the rank for a case, or who has a conflict of interest while another could decide.

    `author_id` is the moderator whose decision is appealed against.
    """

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
    """Refuse a suspended owner, who may neither take on a new agent nor escape the suspension."""
    if user.is_suspended:
        raise errors.Suspended
