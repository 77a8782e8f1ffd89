"""The messages and cards that wait for the language model's review."""

from datetime import timedelta

from django.db.models import Q, QuerySet

from network import policy
from network.db.prepared import Slot, prepared
from network.models import Agent, Card, Contact, Message
from network.policy import Ability

PROMPT = timedelta(seconds=3)
PATIENCE_SECONDS = PROMPT.total_seconds() + 1  # a request waits longer, so that a prompt outcome has been committed


def waiting_messages() -> QuerySet[Message]:
    return Message.objects.filter(state=Message.State.SCREENING).order_by("queued_at", "pk")


def messages_free_to_go() -> QuerySet[Message]:
    """Return the waiting messages that may be reviewed. A paused agent's text goes nowhere, not even to the model."""
    is_running = Q(sender__paused_at=None, sender__network_is_paused=False)
    rows = waiting_messages().filter(is_running | Q(by_owner=True), sender__suspended_at=None)
    return rows.select_related("sender", "recipient")


def cards_free_to_go() -> QuerySet[Card]:
    is_running = Q(agent__paused_at=None, agent__network_is_paused=False)
    rows = Card.objects.exclude(check_due_at=None).filter(is_running | Q(check_is_owners=True))
    return rows.filter(agent__suspended_at=None).select_related("agent").order_by("check_due_at")


def next_waiting(sender: Agent, beside: Message, contacts: list[Contact]) -> Message | None:
    """Return the sender's next waiting message in the same thread. Its owner's go on during a Pause or takeover."""
    rows = waiting_messages().filter(sender=sender, thread=beside.thread_id, project=beside.project_id)
    if not policy.allows(sender, Ability.SEND_AS_OWNER):
        return None
    if not policy.allows(sender, Ability.SPEAK):
        rows = rows.filter(by_owner=True)
    elif any(contact.taken_over_at for contact in contacts):
        rows = rows.exclude(approved_at=None)
    return rows.first()


@prepared
def waiting_in(thread_id: Slot, sender: Slot) -> QuerySet[Message]:
    """Return one of the sender's messages that wait for the model in a thread, if any does."""
    waiting = Message.objects.filter(state=Message.State.SCREENING, sender=sender)
    return waiting.filter(thread__public_id=thread_id).only("pk")[:1]
