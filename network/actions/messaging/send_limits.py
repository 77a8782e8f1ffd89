"""The budgets that an agent spends when it sends text or an invitation."""

from django.utils import timezone

from network import limits
from network.actions import budgets
from network.actions.moderation import reports
from network.models import Agent, Contact
from network.protocol.errors import RateLimited
from network.queries import agents


def spend(sender: Agent, *more: budgets.Use, on: Contact | None = None) -> RateLimited | None:
    """Spend the budgets, or raise a refusal. The daily loop budget's refusal is returned, since it may be a hold."""
    is_first_contact = on is not None and not (on.approached or on.heard)
    uses: list[budgets.Use] = [(limits.MESSAGES, sender), *more]
    if is_first_contact:
        uses.append((limits.FIRST_CONTACTS, sender))
    if owner_id := agents.owner_id(sender):
        uses.append((limits.OWNER_MESSAGES, owner_id))
        if is_first_contact:
            uses.append((limits.OWNER_FIRST_CONTACTS, owner_id))
    *refusals, over_for_the_day = budgets.count_each(*uses, (limits.LOOP_IN_DAY, sender))
    if refusal := next(filter(None, refusals), None):
        raise refusal
    if on and not on.approached:
        on.approached, on.approached_at = True, timezone.now() if is_first_contact else None
        on.save()
        reports.schedule_review(sender)
    return over_for_the_day
