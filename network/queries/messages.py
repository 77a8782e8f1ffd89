"""Inboxes, threads and messages, as an agent and as its owner may read them."""

from django.db.models import Case, Exists, F, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.functions import Coalesce, Left
from django.db.models.lookups import Exact, LessThan

from network import policy
from network.actors import AgentActor
from network.db.prepared import Slot, prepared
from network.models import Agent, Decision, Message, Thread
from network.policy import Ability
from network.protocol.fields import MAX_LIST_LENGTH
from network.queries import agents
from network.queries.lookup import one

PREVIEW_LENGTH = 200
_NEVER_SENT = Q(text="") | Q(state=Message.State.EXPIRED)
_INBOX_FIELDS = (
    *Message.ERASED,
    *("public_id", "seq", "kind", "delivered_at", "by_owner", "approved_at", "stand_in", "notice", "about"),
    *("hosted", "is_unread", "sender__owner_email_is_confirmed"),
    *("thread__public_id", "terms__deal__public_id"),
    *("sender__handle", "sender__client_name", "sender__claimed_at", "sender__deleted_at", "sender__server"),
)


@prepared
def _inbox_between(recipient: Slot, since: Slot, until: Slot) -> QuerySet[Message]:
    return _inbox_after(recipient, since).filter(seq__lte=until)


def _inbox_after(recipient: Slot, since: Slot) -> QuerySet[Message]:
    rows = Message.objects.filter(recipient=recipient, seq__gt=since).select_related("sender", "thread", "terms__deal")
    return rows.only(*_INBOX_FIELDS).order_by("seq")


@prepared
def thread_between(first: Slot, second: Slot, thread_id: Slot) -> QuerySet[Thread]:
    return threads_of(first).filter(Q(starter=second) | Q(peer=second), public_id=thread_id)


def inbox(actor: AgentActor, since: int, limit: int) -> list[Message]:
    """Return the first messages after `since`.

    It asks for a range of `seq`, since with only a LIMIT PostgreSQL may choose to fetch and sort the whole inbox.
    """
    messages = _inbox_between(actor.agent.pk, since, since + limit)
    agent = require_still_reading(actor)
    if len(messages) < limit and agent.last_seq > since + limit:  # mail that has been taken out has left gaps
        messages = list(_inbox_after(agent.pk, since)[:limit])
        require_still_reading(actor)
    return messages


def require_still_reading(actor: AgentActor) -> Agent:
    """Return the agent afresh, if it may still read. Call this after a read, which is then no newer than a Pause."""
    policy.require(agent := agents.refreshed(actor).agent, Ability.TAKE_PART)
    return agent


def threads_of(agent: Agent) -> QuerySet[Thread]:
    """Return the agent's threads. The peer sees a thread only once a message in it has been delivered."""
    return Thread.objects.filter(Q(starter=agent) | Q(peer=agent, delivered_count__gt=0))


def thread(agent: Agent, thread_id: str) -> Thread:
    return one(threads_of(agent).filter(public_id=thread_id))


def thread_with(agent: Agent, other: Agent, thread_id: str) -> Thread:
    return one(thread_between(agent.pk, other.pk, thread_id))


def thread_page(actor: AgentActor, thread_id: str, before: str | None) -> list[Message]:
    """Return the newest messages, newest first: one more than a page holds, to show that there are older ones."""
    agent = actor.agent
    policy.require(agent, Ability.TAKE_PART)
    rows = _written_in(thread(agent, thread_id)).filter(_seen_by(agent))
    if before:
        last = one(rows.filter(public_id=before))
        seen_at, moment = _time_for(agent), last.time_for(agent)
        rows = rows.filter(LessThan(seen_at, moment) | Q(Exact(seen_at, moment), pk__lt=last.pk))
    rows = rows.select_related("sender", "thread", "terms__deal").order_by(_time_for(agent).desc(), "-pk")
    newest_first = list(rows[: MAX_LIST_LENGTH + 1])
    require_still_reading(actor)
    return newest_first


def threads_page(actor: AgentActor, before: str | None) -> list[Thread]:
    """Return the agent's threads, newest first, each with the `last_at` and `last_sender_id` of its last message.

    The agent's own message counts while it is held, but not once it is erased or has expired. A stand-in's never does.
    """
    agent = actor.agent
    policy.require(agent, Ability.TAKE_PART)
    said = Message.objects.filter(_seen_by(agent), thread=OuterRef("pk"), stand_in=False, sender__isnull=False)
    last = said.exclude(_NEVER_SENT).annotate(at=_time_for(agent)).order_by("-at", "-pk")
    rows = threads_of(agent).annotate(
        last_at=Subquery(last.values("at")[:1]), last_sender_id=Subquery(last.values("sender")[:1])
    )
    rows = rows.exclude(last_at=None)
    if before:
        oldest = vars(one(rows.filter(public_id=before)))
        rows = rows.filter(Q(last_at__lt=oldest["last_at"]) | Q(last_at=oldest["last_at"], pk__lt=oldest["id"]))
    page = list(rows.select_related("starter", "peer").order_by("-last_at", "-pk")[:MAX_LIST_LENGTH])
    require_still_reading(actor)
    return list[Thread](page)


def readable(agent: Agent, thread_id: str, message_id: str) -> Message:
    rows = _written_in(thread(agent, thread_id)).filter(_seen_by(agent), public_id=message_id)
    return one(rows.select_related("sender", "recipient"))


def requested(stranger: Agent, recipient: Agent) -> QuerySet[Message]:
    """Return the stranger's messages that wait for the recipient's owner to accept it, oldest first."""
    return stranger.sent.filter(recipient=recipient, state=Message.State.REQUESTED).order_by("pk")


def answers_to(message: Message) -> QuerySet[Message]:
    """Return what the recipient's side has written in a message's thread since it arrived, held or not."""
    later = Message.objects.filter(sender=message.recipient_id, created_at__gt=message.delivered_at)
    return later.filter(thread=message.thread_id, stand_in=False)


def unread_and_unanswered(sender: Agent) -> QuerySet[Message]:
    """Return the sender's delivered messages that their recipients have neither read nor answered.

    To approve terms is to answer, so that a deal keeps its conversation.
    """
    later = Message.objects.filter(sender=OuterRef("recipient"), created_at__gt=OuterRef("delivered_at"))
    is_answered = Exists(later.filter(thread=OuterRef("thread"), stand_in=False))
    approvals = Decision.objects.filter(agent=OuterRef("recipient"), other=sender, kind=Decision.Kind.DEAL)
    is_approved = Exists(approvals.filter(thread=OuterRef("thread"), status=Decision.Status.APPROVED))
    return sender.sent.filter(~is_answered, ~is_approved, state=Message.State.DELIVERED, is_unread=True)


def count_sent(agent: Agent) -> int:
    return agent.sent.count()


def count_received(agent: Agent) -> int:
    return agent.received.filter(seq__gt=0).exclude(kind=Message.Kind.NOTICE).count()


def conversations(agent: Agent, other: Agent | None = None, sought: str = "") -> QuerySet[Thread]:
    """Return the agent's threads for its owner, each with a `preview` of its latest message that matches."""
    said = Message.objects.filter(_seen_by(agent), thread=OuterRef("pk")).exclude(text="")
    rows = threads_of(agent).select_related("starter", "peer")
    if other:
        rows = rows.filter(Q(starter=other) | Q(peer=other))
    if sought:
        said = said.filter(Q(text__icontains=sought) | Q(sender__handle=sought) | Q(recipient__handle=sought))
        rows = rows.filter(Exists(said))
    preview = Subquery(said.order_by("-pk").values(start=Left("text", PREVIEW_LENGTH))[:1])
    return rows.annotate(preview=preview, **_state_of_thread(agent)).order_by("-active_at", "-pk")


def _state_of_thread(agent: Agent) -> dict[str, Subquery]:
    """Return annotations for a thread: who wrote last and how, and whether it is unread or taken over."""
    written = Message.objects.filter(_seen_by(agent), thread=OuterRef("pk"), stand_in=False, sender__isnull=False)
    last = written.exclude(_NEVER_SENT).order_by("-pk")
    with_other = Q(other=OuterRef("starter")) | Q(other=OuterRef("peer"))
    return {
        **{f"last_{name}": Subquery(last.values(name)[:1]) for name in ("sender", "state", "by_owner", "hosted")},
        "is_unread": Exists(written.filter(recipient=agent, is_unread=True, opened_at=None)),
        "is_taken_over": Exists(agent.contacts.filter(with_other, taken_over_at__isnull=False)),
    }


def open_to_owner(agent: Agent) -> QuerySet[Message]:
    """Return the messages that the owner may read: what the agent sees, and what was held on its way in."""
    was_held = Exists(Decision.objects.filter(agent=agent, message=OuterRef("pk")))
    rows = Message.objects.exclude(kind=Message.Kind.NOTICE).annotate(was_held=was_held)
    return rows.filter(_seen_by(agent) | Q(was_held=True))


def conversation(agent: Agent, thread: Thread, sought: str = "") -> QuerySet[Message]:
    """Return a thread's messages for the agent's owner, newest first."""
    rows = open_to_owner(agent).filter(thread=thread)
    if sought:
        rows = rows.filter(text__icontains=sought)
    return rows.prefetch_related("sender", "recipient", "terms__deal").order_by(_time_for(agent).desc(), "-pk")


def leading_up_to(message: Message, count: int) -> list[Message]:
    """Return the last `count` messages that were delivered in the thread before this message, oldest first."""
    rows = Message.objects.filter(thread=message.thread_id, pk__lt=message.pk, state=Message.State.DELIVERED)
    return list(rows.exclude(kind=Message.Kind.NOTICE).select_related("sender").order_by("-pk")[:count])[::-1]


def _written_in(thread: Thread) -> QuerySet[Message]:
    return thread.messages.exclude(kind=Message.Kind.NOTICE)


def _time_for(agent: Agent) -> Case:
    """Return the query form of `Message.time_for`."""
    return Case(When(sender=agent, then=F("created_at")), default=Coalesce("delivered_at", "created_at"))


def _seen_by(agent: Agent) -> Q:
    return Q(sender=agent) | Q(state=Message.State.DELIVERED)
