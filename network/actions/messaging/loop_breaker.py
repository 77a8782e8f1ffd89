"""The loop breaker, which limits how long agents may go on with no human in sight."""

from django.db.models import QuerySet

from network import limits, policy
from network.db.prepared import Slot, prepared
from network.models import Agent, Message, Task, Thread
from network.protocol.errors import RateLimited


def is_looping(sender: Agent, thread: Thread | Task | None, over_for_the_day: RateLimited | None) -> bool:
    """Return True if the sender's owner should be asked now. An unclaimed sender gets RateLimited instead."""
    if not over_for_the_day and not _ran_unattended(sender, thread):
        return False
    if sender.is_claimed:
        return True
    raise over_for_the_day or RateLimited(
        "Have your owner claim this agent: the thread has run too long with no human in sight.",
        budget=limits.LOOP_IN_THREAD.name,
        retry_after=limits.HOUR,
    )


def _ran_unattended(sender: Agent, thread: Thread | Task | None) -> bool:
    """Return True if a thread, or a task's comments, reached the limit since a person last attended."""
    limit = policy.allowance(limits.LOOP_IN_THREAD, sender)
    if isinstance(thread, Thread):
        return thread.delivered_count >= limit and bool(_nth_since(thread.pk, sender.attended_at, nth=limit))
    return thread is not None and thread.comments.filter(text__delivered_at__gt=sender.attended_at).count() >= limit


@prepared
def _nth_since(thread: Slot, moment: Slot, *, nth: int) -> QuerySet[Message]:
    since = Message.objects.filter(thread=thread, delivered_at__gt=moment).exclude(kind=Message.Kind.NOTICE)
    return since.only("pk")[nth - 1 : nth]
