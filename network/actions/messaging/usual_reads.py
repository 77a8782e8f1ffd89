"""The queries that a send usually runs under its locks, so that they can share one round trip.

This list decides nothing. A query that is missing costs a round trip, and one that the send never runs is wasted.
"""

from collections.abc import Iterator

from network.actions.messaging import duplicates, receipts
from network.db.prepared import Call
from network.models import Agent, Message
from network.queries import agents, contacts, llm_review, messages, owner_rules


def of_send(sender: Agent, recipient: Agent, message: Message, thread_id: str | None) -> Iterator[Call]:
    yield contacts.rows_between.call(sender.pk, recipient.pk)
    yield duplicates.open_holds_on.call(sender.pk, message.text)
    yield owner_rules.stored_rules.call(recipient.pk)
    if thread_id:
        yield llm_review.waiting_in.call(thread_id, sender.pk)
        yield messages.thread_between.call(sender.pk, recipient.pk, thread_id)
    if message.key_digest:
        yield receipts.with_key.call(sender.pk, message.key_digest)
    if sender.is_claimed:
        yield agents.ownership_of.call(sender.pk)
        yield owner_rules.stored_rules.call(sender.pk)
        yield owner_rules.open_hits.call(sender.pk)
