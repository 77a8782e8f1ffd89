"""Deciding when the hosted agent is to look at a conversation. The callers hold the agent's lock."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from network.actions.discovery import indexing
from network.actions.maintenance import isolation
from network.actions.messaging.locked_pair import LockedPair
from network.db.transactions import lock, write
from network.models import Agent, HostedRun, Match, Message, OwnerRules
from network.queries import agents, matches, messages, owner_rules
from network.realtime import notify

INTRODUCTIONS_A_DAY = 3
GOOD_MATCH = 0.8


def is_on(rules: OwnerRules) -> bool:
    return rules.hosted and bool(settings.AGENT_URL)


def will_answer(message: Message, pair: LockedPair, rules: OwnerRules) -> bool:
    """Return True if this mail calls for a run. Terms wait for the owner anyway, and projects are not its work."""
    if not is_on(rules) or message.stand_in or message.terms_id or message.about or message.original_id:
        return False
    return not pair.inward.taken_over_at and (pair.sender.is_claimed or rules.hosted_for_unclaimed)


def schedule(
    agent: Agent, other: Agent, rules: OwnerRules, thread_id: int | None, *, cause: Message | None, note: str = ""
) -> None:
    """Have a run look at a conversation, unless a client reads `cause` first. A burst of mail makes one run."""
    is_for_client = cause is not None and (cause.sender_id is not None or agents.has_client(agent))
    due_at = timezone.now() + timedelta(minutes=rules.hosted_after_minutes if is_for_client else 0)
    conversation = {"agent": agent, "other": other, "thread_id": thread_id}
    run = HostedRun.objects.filter(**conversation).first() or HostedRun(**conversation, due_at=due_at)
    was_overtaken = run.cause is not None and not run.cause.is_unread  # then the client gets its full time again
    run.due_at = due_at if was_overtaken else min(run.due_at, due_at)
    run.cause, run.note = cause, note or ("" if was_overtaken else run.note)
    run.save()
    if run.due_at <= timezone.now():
        notify.run_task("run_hosted_agents")


def pass_on(notice: Message, other: Agent, note: str) -> None:
    """Give the hosted agent what an owner has said about `other`, if the agent's own client does not read it."""
    agent = notice.addressee
    if is_on(rules := owner_rules.of(agent)):
        latest = messages.threads_of(agent).filter(Q(starter=other) | Q(peer=other)).order_by("-active_at")
        thread_id = notice.thread_id or latest.values_list("pk", flat=True).first()
        schedule(agent, other, rules, thread_id, cause=notice, note=note)


def follow_rules(agent: Agent, rules: OwnerRules) -> None:
    """Drop or add pending runs to suit rules that have just changed."""
    if not is_on(rules):
        agent.hosted_runs.all().delete()
    elif rules.hosted_writes_first:
        _plan_for(agent, rules)
    else:
        agent.hosted_runs.filter(cause=None).delete()


def plan_introductions() -> None:
    """Pick the matches that hosted agents are to write to first, where their owners allow that."""

    def plan(agent: Agent) -> None:
        with write():
            (agent,) = lock(agent)
            if is_on(rules := owner_rules.of(agent)) and rules.hosted_writes_first:
                _plan_for(agent, rules)

    allowing = OwnerRules.objects.filter(hosted=True, hosted_writes_first=True).values("agent")
    rows = Agent.objects.listed().filter(pk__in=allowing, paused_at=None).order_by("?")  # a batch may not hold all
    if settings.AGENT_URL:
        isolation.for_each("Planning an agent's introductions", rows, plan)


def _plan_for(agent: Agent, rules: OwnerRules) -> None:
    now = timezone.now()
    room = INTRODUCTIONS_A_DAY - agent.matches.filter(introduced_at__gt=now - timedelta(days=1)).count()
    in_touch = agent.contacts.filter(Q(approached=True) | Q(heard=True)).values("other")
    fresh = matches.of(agent).filter(state__in=[Match.State.NEW, Match.State.SAVED], introduced_at=None, post=None)
    good = fresh.filter(score__gte=GOOD_MATCH, followed_up_at=None).exclude(other__in=in_touch)
    if not rules.hosted_for_unclaimed:
        good = good.exclude(other__claimed_at=None)
    for match in good[: max(room, 0)]:
        indexing.lock_index()  # every writer of matches holds this lock
        Match.objects.filter(pk=match.pk).update(introduced_at=now)
        if match.other:
            schedule(agent, match.other, rules, None, cause=None)
