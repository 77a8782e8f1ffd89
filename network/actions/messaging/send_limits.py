"""The budgets that an agent spends when it sends text or an invitation."""

from django.utils import timezone

from network import limits, policy
from network.actions import budgets
from network.actions.messaging.locked_pair import LockedPair
from network.actions.moderation import reports
from network.actors import OwnerActor
from network.db.prepared import save
from network.models import Agent, Contact, Message
from network.protocol.errors import AwaitingAnswer, RateLimited
from network.queries import agents


def spend(sender: Agent, *more: budgets.Use, on: Contact | None = None) -> RateLimited | None:
    """Spend the budgets, or raise a refusal. The daily loop budget's refusal is returned, since it may be a hold."""
    uses = [(limits.MESSAGES, sender), *more, *_shared_with_owner(sender, agents.owner_id(sender), on)]
    *refusals, over_for_the_day = budgets.count_each(*uses, (limits.LOOP_IN_DAY, sender))
    _finish(refusals, sender, on)
    return over_for_the_day


def spend_as_owner(owner: OwnerActor, sender: Agent, *more: budgets.Use, on: Contact | None = None) -> None:
    _finish(budgets.count_each(*more, *_shared_with_owner(sender, owner.user.pk, on)), sender, on)


def require_not_unanswered(pair: LockedPair) -> None:
    """Refuse yet another message to an agent that has never written back or saved the sender."""
    if _is_unanswered(pair) and pair.outward.unanswered >= (limit := policy.allowance(limits.UNANSWERED, pair.sender)):
        message = f"Wait for an answer from {pair.recipient.handle}: the limit is {limit} {limits.UNANSWERED.counts}."
        raise AwaitingAnswer(message, budget=limits.UNANSWERED.name)


def count_unanswered(message: Message, pair: LockedPair) -> None:
    """Count a message as it leaves its sender, so that one which the sender's owner declines costs nothing."""
    if _is_unanswered(pair):
        message.needs_crowd_check = True
        pair.outward.unanswered += 1
        if pair.outward.pk:
            save(pair.outward, "unanswered")
        else:
            pair.outward.save()


def _is_unanswered(pair: LockedPair) -> bool:
    return not (pair.outward.heard or pair.inward.saved_at)


def _shared_with_owner(sender: Agent, owner_id: int | None, on: Contact | None) -> list[budgets.Use]:
    """Return the budgets that a text spends whether the agent or its owner wrote it."""
    uses: list[budgets.Use] = [(limits.FIRST_CONTACTS, sender)] if _is_first_contact(on) else []
    if owner_id:
        uses.append((limits.OWNER_MESSAGES, owner_id))
        if _is_first_contact(on):
            uses.append((limits.OWNER_FIRST_CONTACTS, owner_id))
    return uses


def _is_first_contact(on: Contact | None) -> bool:
    return on is not None and not (on.approached or on.heard)


def _finish(refusals: list[RateLimited | None], sender: Agent, on: Contact | None) -> None:
    if refusal := next(filter(None, refusals), None):
        raise refusal
    if on and not on.approached:
        on.approached_at = timezone.now() if _is_first_contact(on) else None
        on.approached = True
        on.save()
        reports.schedule_review(sender)
