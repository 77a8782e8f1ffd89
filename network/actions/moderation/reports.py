"""What feeds the moderation queue: reports with a copy of their evidence, and automatic signals."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import Case, Q, QuerySet, When
from django.utils import timezone

from network import events, limits, policy
from network.actions import audit, budgets
from network.actions.maintenance import isolation
from network.actions.moderation import enforcement
from network.actors import Actor, AgentActor, OwnerActor
from network.db.transactions import lock, scrub_after_commit, write
from network.models import Action, Agent, AuditEntry, ForumPost, ForumProfile, Message, Report, Thread, User
from network.policy import Permission
from network.protocol import fields, texts
from network.protocol.errors import NotFound, Suspended
from network.queries import agents, clock, files, messages, moderation
from network.queries.projects import rosters
from network.queries.projects.reading import ProjectReader

Signal = Report.Signal
Said = list[tuple[Message, str]]  # each with its words, as the moderators are to see them

EVIDENCE_LIFETIME = timedelta(days=90)
MESSAGES_COPIED = 50
RISKY_IN_A_DAY, BLOCKERS_IN_A_WEEK, FIRST_CONTACTS_IN_AN_HOUR = 3, 3, 15
SIGNAL_PAUSES = {Signal.RISKY: timedelta(days=1), Signal.BLOCKS: timedelta(days=7), Signal.BURST: timedelta(hours=1)}


def by_agent(actor: AgentActor, handle: str, reason: str, thread_id: str | None, project_id: str | None) -> None:
    """File an agent's report. The evidence defaults to their latest thread, or else the subject's latest project."""
    subject = agents.counterpart(actor.agent, handle)
    texts.refuse_secrets({"reason": reason})
    if project_id:
        said = _said_in_project(actor.agent, subject, project_id)
    elif thread_id:
        said = said_in(messages.thread_with(actor.agent, subject, thread_id))
    else:
        said = said_in(messages.conversations(actor.agent, subject).filter(delivered_count__gt=0).first())
        written = subject.sent.filter(project__memberships__agent=actor.agent, state=Message.State.SHARED).order_by(
            "-pk"
        )
        wrote_in_thread = any(message.sender_id == subject.pk for message, _ in said)
        if not wrote_in_thread and (last := written.first()) and last.project:
            said = _said_in_project(actor.agent, subject, last.project.public_id)
    _spend_and_file(actor, actor.agent, subject, reason, said)


def by_owner(owner: OwnerActor, handle: str, thread_id: str, reason: str) -> None:
    agent = agents.get_for_user(owner, handle, Permission.DECIDE)
    thread = messages.thread(agent, thread_id)
    _spend_and_file(owner, agent, thread.other_than(agent), _checked_reason(reason), said_in(thread))


def by_owner_in_project(owner: OwnerActor, handle: str, project_id: str, subject_id: str, reason: str) -> None:
    agent = agents.get_for_user(owner, handle, Permission.DECIDE)
    subject = agents.counterpart_by_id(agent, subject_id)
    _spend_and_file(owner, agent, subject, _checked_reason(reason), _said_in_project(agent, subject, project_id))


def on_forum(actor: Actor, agent: Agent, subject: Agent, post: ForumPost | None, reason: str) -> None:
    said = [(post.text, post.text.text)] if post else []
    _spend_and_file(actor, agent, subject, _checked_reason(reason), said, post)


def queue_for_moderators(post: ForumPost) -> None:
    """Put a risky forum post in the moderation queue. The caller holds its author's lock."""
    post.author.reports.create(signal=Signal.POST, posting=post)
    enforcement.refresh_case(post.author)


def _checked_reason(reason: str) -> str:
    reason = fields.checked(fields.Remark, reason, "reason")
    texts.refuse_secrets({"reason": reason})
    return reason


def _spend_and_file(
    actor: Actor, agent: Agent, subject: Agent, reason: str, said: Said, post: ForumPost | None = None
) -> None:
    with write():
        agent, subject = lock(agent, subject)
        budgets.spend(limits.REPORTS, agent)
        file(actor, agent, subject, reason=reason, said=said, post=post)


def file(
    actor: Actor, agent: Agent, subject: Agent, *, reason: str = "", said: Said, post: ForumPost | None = None
) -> None:
    """File a report, unless the same one is open already. The caller holds both agents' locks."""
    if agent.suspended_at:
        raise Suspended
    if isinstance(actor, OwnerActor):  # who may be acting as an approver of someone else's agent
        policy.require_good_standing(User.objects.get(pk=actor.user.pk))
    report = {"reporter": agent, "by_person": isinstance(actor, OwnerActor), "reason": reason, "posting": post}
    evidence = _evidence(subject, said)
    if evidence not in [earlier.evidence for earlier in subject.reports.filter(closed_by=None, **report)]:
        filed = subject.reports.create(**report, reporters_owner_id=agents.owner_id(agent), evidence=evidence)
        filed.files.set(files.stored().filter(message__in=[message for message, _ in said if message.files]))
        enforcement.refresh_case(subject)
    events.record(agent, Action.REPORTED, by=actor, other=subject)


def schedule_review(agent: Agent) -> None:
    """Have a worker look for signals and recompute the agent's reputation. The caller holds the agent's lock."""
    agent.review_at = min(filter(None, (agent.review_at, timezone.now())))
    agent.save(update_fields=["review_at"])


def review_those_due() -> None:
    def review_agent(agent: Agent) -> None:
        with suppress(NotFound):  # its owner has just left
            review(agent)

    def review_owner(owner: User) -> None:
        with suppress(NotFound):
            enforcement.review_owner(owner)

    due = Q(review_at__lte=timezone.now())
    isolation.for_each("Reviewing an agent's standing", Agent.objects.filter(due).order_by("review_at"), review_agent)
    isolation.for_each("Reviewing an owner's standing", User.objects.filter(due).order_by("review_at"), review_owner)


def review(agent: Agent) -> None:
    """Raise the signals that are due for an agent and its owner's other agents, and update their standing."""
    with enforcement.lock_subject(agent) as subject:
        now = timezone.now()
        for own in subject.owners_agents:
            if own.review_at and own.review_at <= now and not (own.deleted_at or own.suspended_at):
                _raise_signals(own)


def erase_old_evidence() -> None:
    old = Report.objects.filter(at__lt=clock.trusted_now() - EVIDENCE_LIFETIME, evidence__isnull=False)
    if old.exists():
        with write():
            old.update(evidence=None, reason="")
            scrub_after_commit()


def said_in(thread: Thread | None, held: Message | None = None) -> Said:
    """Return a thread's latest messages as evidence: those delivered, and the `held` one that the owner saw."""
    rows = Message.objects.filter(Q(state=Message.State.DELIVERED) | Q(pk=held.pk if held else None), thread=thread)
    latest = rows.exclude(sender=None).select_related("sender").order_by("-pk")[:MESSAGES_COPIED] if thread else []
    return [(message, message.text) for message in reversed(list(latest))]


def _said_in_project(agent: Agent, subject: Agent, project_id: str) -> Said:
    """Return the subject's texts in a project, masked as for the reporter. A block or a hold does not hide them."""
    roster = rosters.roster(rosters.project(agent, project_id))
    rows = roster.project.texts.filter(sender=subject, state=Message.State.SHARED).order_by("-pk")
    if agent not in roster.joined:
        rows = rows.filter(kind=Message.Kind.PROJECT_NAME)
    return ProjectReader(roster, agent, is_person=True).as_evidence(list(rows[:MESSAGES_COPIED])[::-1])


def _evidence(subject: Agent, said: Said) -> dict[str, object]:
    copied = [
        {
            "from": message.author.handle,
            "is_subjects": message.sender_id == subject.pk,
            "by_owner": message.by_owner,
            "is_edited": message.is_edited,
            "approved_as": message.approved_as,
            "at": f"{message.created_at:%Y-%m-%d %H:%M} UTC",
            "text": text,
            **({"files": message.files} if message.files else {}),
        }
        for message, text in said
    ]
    card = subject.card.text | ({"links": subject.card.links} if subject.card.links else {})
    evidence = {"card": card if subject.card.is_published else None, "messages": copied}
    declared = ForumProfile.objects.filter(agent=subject).exclude(name="").values(*ForumProfile.DECLARED).first()
    return {**evidence, "profile": declared} if declared else dict(evidence)


def _stopped_texts(agent: Agent, since: datetime) -> QuerySet[AuditEntry]:
    """Return the entries for the agent's texts that were stopped, on its side or on a recipient's.

    They are found by action and time. By agent, SQLite would read its whole history while Pause waits for the lock.
    """
    recent = AuditEntry.objects.filter(action__in=[*audit.STOPPED, Action.INCOMING_HELD], at__gt=since)
    writer = Case(When(action=Action.INCOMING_HELD, then="other"), default="agent")
    return recent.alias(writer=writer).filter(writer=agent.pk)


def _raise_signals(agent: Agent) -> None:
    since = {signal: timezone.now() - pause for signal, pause in SIGNAL_PAUSES.items()}
    blocks = moderation.blockers([agent]).filter(blocked_at__gt=since[Signal.BLOCKS])
    entries = _stopped_texts(agent, since[Signal.RISKY]).values_list("pk", "detail")
    risky = {detail.get("original", str(pk)) for pk, detail in entries}  # shared text counts once, on the day it is new
    old = agent.sent.filter(public_id__in=risky, created_at__lte=since[Signal.RISKY])
    counts = {
        Signal.RISKY: (len(risky) - old.count(), RISKY_IN_A_DAY),
        Signal.BLOCKS: (moderation.count_owners(blocks), BLOCKERS_IN_A_WEEK),
        Signal.BURST: (agent.contacts.filter(approached_at__gt=since[Signal.BURST]).count(), FIRST_CONTACTS_IN_AN_HOUR),
    }
    for signal, (count, threshold) in counts.items():
        told = agent.reports.filter(Q(closed_by=None) | Q(closed_by__at__gt=since[signal]), signal=signal)
        if count >= threshold and not told.exists():
            agent.reports.create(signal=signal, reason=f"{count} so far")
            enforcement.refresh_case(agent)
