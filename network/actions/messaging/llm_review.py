"""A worker has the language model review queued messages and cards. No lock is held while the model runs."""

import logging
import threading
from dataclasses import asdict
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from network import events
from network.actions.agents import cards
from network.actions.messaging import content, gate, inbox, llm_calls, submit, waiting
from network.actions.messaging.destinations import Destination
from network.db.transactions import write
from network.extractor import vetting
from network.models import Decision, HoldReason, Message
from network.protocol.screening.risk import RISK_THRESHOLD, signals
from network.queries import llm_review, obstacles

logger = logging.getLogger(__name__)
State = Message.State

LONGEST_QUEUE = timedelta(minutes=2)  # after this, a message goes out with the rules' extract

_is_wanted, _running = threading.Event(), threading.Lock()


def check_what_waits() -> None:
    """Review all that is queued, on one thread so that a slow model cannot take all. A call meanwhile reruns it."""
    _is_wanted.set()
    while _is_wanted.is_set() and _running.acquire(blocking=False):
        try:
            _is_wanted.clear()
            messages, due_cards = llm_review.messages_free_to_go(), llm_review.cards_free_to_go()
            for rows, check in ((messages, _check_message), (due_cards, _check_card)):
                for row_id in list(rows.values_list("pk", flat=True)):
                    try:
                        check(row_id)
                    except Exception:  # the row is retried later, and must not delay the others
                        logger.exception("A check for the extraction model failed.")
        finally:
            _running.release()


def _check_message(message_id: int) -> None:
    """Lease a message, review it and pass it on. It is loaded only now, since it may have been paused or edited."""
    row, now = Message.objects.filter(pk=message_id, state=State.SCREENING), timezone.now()
    lease = now + llm_calls.lease()
    with write():
        unclaimed = row.filter(Q(claimed_until=None) | Q(claimed_until__lt=now), checked_at=None)
        is_free = llm_review.messages_free_to_go().filter(pk=message_id).exists()
        is_leased = is_free and unclaimed.update(claimed_until=lease)
        message = row.select_related("sender", "recipient").first()
    if message and is_leased:
        verdict = _verdict_on(message)
        with write():
            row.filter(claimed_until=lease).update(checked_at=timezone.now(), **verdict)
    while message and _advance_oldest(message):
        pass


def _verdict_on(message: Message) -> dict[str, object]:
    if message.queued_at and message.queued_at < timezone.now() - LONGEST_QUEUE and _controls_unchanged(message):
        llm_calls.note_failure("Messages arrive faster than it reads them.")
        return {}
    if (answer := llm_calls.answer_for(message.inert_text)) is None:
        return {}
    vetted = vetting.vet(answer, message.inert_text, message.kind)
    verdict: dict[str, object] = {"extract": asdict(vetted.extract)}
    if vetted.risk > message.risk:
        verdict |= {"risk": vetted.risk, "risk_signals": [*message.risk_signals, signals.MODEL.name]}
    return verdict


def _controls_unchanged(message: Message) -> bool:
    """Return True if the model is on and the sender's controls have not changed since the message was queued.

    Otherwise an agent could skip the model's review by pausing itself.
    """
    return bool(settings.EXTRACT_URL) and message.controls_version == message.author.controls_version


def _advance_oldest(behind: Message) -> bool:
    """Advance the sender's oldest queued message in this thread or project, to keep order. Return True if it left."""
    with write():
        destination = waiting.lock_destination(behind)
        sender, contacts = destination.sender, [pair.outward for pair in destination.pairs_for(behind)]
        first = llm_review.next_waiting(sender, behind, contacts)
        if first is None or first.checked_at is None:
            return False
        if why := obstacles.why_undeliverable(first, by_owner=True):
            content.erase(first, State.WITHDRAWN)
            sentence = f"Your message was not sent. {why}"
            inbox.notify(sender, first.public_id, "withdrawn", sentence, thread_id=first.thread_id, within=first.about)
        else:
            gate.advance(first, destination)
            _settle_receipt(first, destination)
        events.inbox_changed(sender)  # its send may be waiting for this
        events.pages_changed(sender)
    return True


def _settle_receipt(message: Message, destination: Destination) -> None:
    """Store the outcome as the message's first result if its send is still waiting, so that retries agree."""
    if message.first_hold_reason == HoldReason.SCREENING and timezone.now() - message.created_at < llm_review.PROMPT:
        holds = Decision.objects.filter(message__in=[message, *message.copies.all()])
        without_a_hold = {State.WITH_MODERATORS: HoldReason.RISK, State.REQUESTED: HoldReason.FIRST_CONTACT}
        hold, otherwise = holds.order_by("pk").last(), without_a_hold.get(State(message.state), "")
        Message.objects.filter(pk=message.pk).update(
            first_hold_reason=hold.reasons[0] if hold else otherwise,
            first_altered=submit.alterations_for(message, destination),
        )


def _check_card(card_id: int) -> None:
    for card in llm_review.cards_free_to_go().filter(pk=card_id):
        answer = llm_calls.answer_for(card.whole_text)
        is_risky = answer is not None and vetting.RISKS[answer.manipulation] >= RISK_THRESHOLD
        cards.finish_check(card, is_risky=is_risky, was_read=answer is not None)
