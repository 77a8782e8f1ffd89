"""One run of the hosted agent: lease a conversation, ask the model with no lock held, and act on its answer.

The run's row is deleted in the transaction that acts, and only by the holder of its lease. So a killed worker or a
repeated task may ask the model again, but never answers twice.
"""

import logging
import threading
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from network import events, hosted_agent, limits, policy
from network.actions import budgets
from network.actions.hosted import answers, scheduling
from network.actions.maintenance import isolation
from network.actions.messaging import unread_mail
from network.actions.messaging.locked_pair import LockedPair
from network.db.transactions import write
from network.hosted_agent import Answer, Prompt
from network.models import Action, Decision, HostedRun, HostedStatus, OwnerRules, ReplyReason
from network.outbound.llm import Unavailable
from network.protocol.errors import RateLimited, Refusal
from network.queries import agents, hosted, owner_rules
from network.realtime import notify

logger = logging.getLogger(__name__)

AT_ONCE = 2  # in each process, so that a slow model leaves the worker's other threads free
MAX_TRIES = 2
STALE_AFTER = timedelta(days=7)

_places = threading.BoundedSemaphore(AT_ONCE)


@dataclass(frozen=True)
class _Lease:
    run: HostedRun
    controls_version: int
    prompt: Prompt


def lease_length() -> timedelta:
    return timedelta(seconds=settings.AGENT_SECONDS + 15)


def run_those_due() -> None:
    if settings.AGENT_URL and _places.acquire(blocking=False):
        try:
            while isolation.for_each("Running the hosted agent", hosted.due().select_related("agent", "other"), _run):
                pass
        finally:
            _places.release()


def _run(due: HostedRun) -> None:
    if lease := _begin(due):
        answer = _ask(lease.prompt)
        with answers.screened_beforehand(answer, lease.run):
            _finish(lease, answer)


def _begin(due: HostedRun) -> _Lease | None:
    """Take the lease and spend the budgets. Return None if another worker has the run, or if it ends here."""
    with write():
        pair = LockedPair.lock(due.agent, due.other)
        agent, rules = pair.sender, owner_rules.of(pair.sender)
        if (run := hosted.due().filter(pk=due.pk).first()) is None:
            return None
        if not _is_wanted(run, pair, rules):
            run.delete()
            return None
        if run.tries >= MAX_TRIES or not _spend_budgets(run, pair):
            _hand_to_owner(run, pair)
            return None
        run.leased_until, run.tries = timezone.now() + lease_length(), run.tries + 1
        run.save()
        events.record(agent, Action.HOSTED_RAN, by=None, other=pair.recipient)
    return _Lease(run, agent.controls_version, hosted.prompt_for(run, agent, rules))


def _ask(prompt: Prompt) -> Answer | None:
    try:
        answer = hosted_agent.ask(hosted.endpoint(), prompt)
    except Unavailable as problem:
        _note_failure(str(problem))
        return None
    with write():
        HostedStatus.objects.update_or_create(pk=1, defaults={"succeeded_at": timezone.now()})
    return answer


def _finish(lease: _Lease, answer: Answer | None) -> None:
    """Act on the answer, unless the lease was lost, someone else has dealt with the mail, or the owner stepped in."""
    asked = lease.run
    with write():
        pair = LockedPair.lock(asked.agent, asked.other)
        agent = pair.sender
        if (run := HostedRun.objects.filter(pk=asked.pk, leased_until=asked.leased_until).first()) is None:
            return
        if not _is_wanted(run, pair, owner_rules.of(agent)):
            run.delete()
            return
        # A Pause changes the version, so an answer from before it stays unsent even if the agent is running again.
        if answer is None or agent.controls_version != lease.controls_version or not _act(asked, pair, answer):
            _hand_to_owner(run, LockedPair.between(*pair.agents))
        elif run.cause_id == asked.cause_id:
            run.delete()
        else:  # more came while the model was writing
            run.note, run.leased_until, run.tries = "" if run.note == asked.note else run.note, None, 0
            run.save()


def _act(run: HostedRun, pair: LockedPair, answer: Answer) -> bool:
    """Carry an answer out, and return False if the server refuses it, as it would refuse any agent."""
    try:
        with write():
            return answers.carry_out(answer, run, pair.sender)
    except Refusal:
        return False


def _is_wanted(run: HostedRun, pair: LockedPair, rules: OwnerRules) -> bool:
    """Return False if the conversation has been read, answered, dismissed, closed or taken over since."""
    agent, other, cause = pair.sender, pair.recipient, run.cause
    is_closed = other.deleted_at or other.suspended_at or pair.outward.blocked_at or pair.inward.blocked_at
    if is_closed or pair.outward.taken_over_at or not scheduling.is_on(rules):
        return False
    if run.due_at < timezone.now() - STALE_AFTER:
        return False
    items = agent.decisions.filter(other=other)
    if run.thread_id is None and pair.outward.approached:
        return False
    if items.filter(kind=Decision.Kind.OUTGOING, status=Decision.Status.OPEN, message__thread=run.thread_id).exists():
        return False  # its last reply still waits for the owner
    if cause is None:
        return not pair.outward.heard
    if not cause.is_unread or cause.seq is None:
        return False
    if cause.sender_id is None:  # a notice of the owner's word, which anything that their side wrote later outdates
        later = agent.sent.filter(recipient=other, created_at__gt=cause.delivered_at)
        return not later.filter(hosted=False, stand_in=False).exists()
    return not unread_mail.is_dealt_with(cause) and scheduling.will_answer(cause, pair.reversed(), rules)


def _spend_budgets(run: HostedRun, pair: LockedPair) -> bool:
    """Spend all of the day's budgets or none, so that what one sender is refused costs the others nothing."""
    uses: list[budgets.Use] = [(limits.HOSTED_CALLS, "server")]
    uses.append((limits.HOSTED_OWNER_CALLS, agents.owner_id(pair.sender) or 0))
    if run.cause and run.cause.sender_id:
        uses.append((limits.HOSTED_SENDER_CALLS, pair.recipient))
    try:
        with write():
            if refusal := next(filter(None, budgets.count_each(*uses)), None):
                raise refusal
    except RateLimited as refusal:
        if refusal.details.get("budget") == limits.HOSTED_CALLS.name:
            _note_failure(f"Its budget of {policy.allowance(limits.HOSTED_CALLS):,} calls a day is spent.")
        return False
    return True


def _hand_to_owner(run: HostedRun, pair: LockedPair) -> None:
    """End a run that gave no answer. An introduction that nobody asked for ends quietly."""
    if run.cause_id:
        unread_mail.tell_owner(pair.reversed(), run.thread_id, ReplyReason.HOSTED_FAILED)
    run.delete()


def _note_failure(cause: str) -> None:
    with write():
        if not (status := hosted.status()).is_failing or status.error != cause:
            logger.warning("The hosted agent's model failed. %s Mail goes to its owners.", cause)
            notify.wake(notify.STAFF_GROUP)
        HostedStatus.objects.update_or_create(pk=1, defaults={"failed_at": timezone.now(), "error": cause})
