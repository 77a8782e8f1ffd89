"""The items of Needs you."""

from django.db.models import Case, Exists, OuterRef, Q, QuerySet, When

from network import policy
from network.actors import AgentActor, OwnerActor
from network.db.prepared import Slot, prepared
from network.models import Agent, Contact, Decision, HoldReason, Membership
from network.models.decisions import FROM_OTHERS, UNCLAIMED_STRANGERS
from network.policy import Permission
from network.protocol.fields import MAX_LIST_LENGTH
from network.queries import agents, clock
from network.queries.lookup import older_than, one

_FROM_OTHERS = Q(kind__in=FROM_OTHERS) | Q(is_hosted=True)  # another's mail makes the hosted agent write or ask
_FROM_ONE = _FROM_OTHERS & ~Q(group=UNCLAIMED_STRANGERS)
_LEFT_BY_OTHERS = _FROM_OTHERS | Q(kind__in=(Decision.Kind.MILESTONE, Decision.Kind.ASSIGNMENT))
_IS_SHOWN = Q(~_LEFT_BY_OTHERS | Q(other__suspended_at=None), status=Decision.Status.OPEN)


def questions(agent: Agent) -> QuerySet[Decision]:
    """Return the agent's questions and drafts, the only items that it may see. Holds are for its owner alone."""
    return agent.decisions.filter(kind__in=(Decision.Kind.QUESTION, Decision.Kind.DRAFT))


def open_questions(actor: AgentActor, before: str | None = None) -> list[Decision]:
    rows = older_than(questions(actor.agent), before)
    return list(rows.filter(status=Decision.Status.OPEN).select_related("thread")[:MAX_LIST_LENGTH])


def count_open_questions(agent: Agent) -> int:
    return questions(agent).filter(status=Decision.Status.OPEN).count()


def of(owner: OwnerActor, permission: Permission = Permission.READ) -> QuerySet[Decision]:
    rows = Decision.objects.filter(agent__in=agents.for_user(owner, permission).values("pk"))
    return rows.select_related("agent", "other", "message", "terms", "task", "payment", "draft").order_by("-pk")


def waiting_for(owner: OwnerActor) -> QuerySet[Decision]:
    """Return the rows of Needs you: the open items that this person can decide, with strangers' last."""
    return _as_rows(of(owner, Permission.DECIDE))


def count_waiting(owner: OwnerActor) -> int:
    return len(_waiting(owner.user.pk))


@prepared
def _waiting(user: Slot) -> QuerySet[Decision]:
    """Every page shows this count, and building the query takes far longer than running it."""
    deciding = Membership.objects.filter(user=user, role__in=policy.roles_with(Permission.DECIDE))
    return _as_rows(Decision.objects.filter(agent__in=deciding.values("agent"))).only("pk").order_by()


def _as_rows(items: QuerySet[Decision]) -> QuerySet[Decision]:
    """Keep only the first open item of a set of duplicates, of a loop, and of all that one stranger has caused."""
    earlier = _shown().filter(agent=OuterRef("agent"), pk__lt=OuterRef("pk"))
    is_first_of_group = Q(group="") | ~Exists(earlier.filter(group=OuterRef("group")))
    is_first_of_sender = ~Exists(earlier.filter(_FROM_ONE, other=OuterRef("other")))
    rows = items.filter(_IS_SHOWN, is_first_of_group, agent__is_unconfirmed=False)
    rows = rows.alias(from_stranger=Case(When(_is_from_stranger(), then=1), default=0))
    return rows.filter(~_FROM_ONE | Q(from_stranger=0) | is_first_of_sender).order_by("from_stranger", "-pk")


def from_stranger(agent: Agent, other: Agent) -> QuerySet[Decision]:
    """Return the open items that `other` has caused, if the agent has never had to do with it."""
    return _open().filter(_is_from_stranger(), agent=agent, other=other).order_by("pk")


def open_replies(agent: Agent) -> QuerySet[Decision]:
    return _open().filter(agent=agent, kind=Decision.Kind.REPLY)


def mentioning(rows: QuerySet[Decision], sought: str) -> QuerySet[Decision]:
    places = ("agent__handle", "other__handle", "message__text", "draft__masked_text", "terms__what", "what", "why")
    return rows.filter(Q(*((f"{place}__icontains", sought) for place in places), _connector=Q.OR)) if sought else rows


def queued_behind(hold: Decision) -> QuerySet[Decision]:
    """Return the later messages that the loop breaker has held behind this hold."""
    rows = _open().filter(agent=hold.agent_id, group=HoldReason.LOOP, pk__gt=hold.pk)
    return rows.select_related("message__recipient").order_by("pk") if hold.group == HoldReason.LOOP else rows.none()


def duplicates_of(item: Decision) -> QuerySet[Decision]:
    rows = _shown().filter(agent=item.agent_id, group=item.group).exclude(pk=item.pk).select_related("message")
    return rows.none() if item.group in ("", HoldReason.LOOP) else rows.order_by("pk")


def expired_duplicates_of(hold: Decision) -> QuerySet[Decision]:
    """Return the expired holds on the same message, which their owner could still send."""
    rows = hold.agent.decisions.filter(kind=Decision.Kind.OUTGOING, status=Decision.Status.EXPIRED, group=hold.group)
    rows = rows.exclude(pk=hold.pk).exclude(message__text="").select_related("message")
    return rows.none() if hold.group in ("", HoldReason.LOOP) else rows


def contact_request(agent: Agent, stranger: Agent) -> QuerySet[Decision]:
    return _open().filter(agent=agent, other=stranger, kind=Decision.Kind.CONTACT_REQUEST)


def history(owner: OwnerActor) -> QuerySet[Decision]:
    return of(owner).exclude(status=Decision.Status.OPEN).order_by("-closed_at", "-pk")


def get(owner: OwnerActor, decision_id: str, permission: Permission = Permission.READ) -> Decision:
    return with_role(owner, one(of(owner).filter(public_id=decision_id)), permission)


def to_decide(owner: OwnerActor, decision_id: str, kind: Decision.Kind) -> Decision:
    item = with_role(owner, one(of(owner).filter(public_id=decision_id, kind=kind)), Permission.DECIDE)
    policy.require_may_decide_for(owner.user, item.agent.role)
    return item


def hold_on(owner: OwnerActor, message_id: str) -> Decision:
    """Return the latest hold on a message, of those that this person may see."""
    return with_role(owner, one(of(owner).filter(message__public_id=message_id)), Permission.READ)


def overdue() -> QuerySet[Decision]:
    """Return the holds whose time is up. A hold does not expire while its sender is paused."""
    return _open().filter(expires_at__lte=clock.trusted_now(), message__sender__paused_at=None)


def with_role(owner: OwnerActor, item: Decision, permission: Permission) -> Decision:
    """Require `permission` for the item's agent, and return the item with `agent.role` filled in."""
    item.agent = agents.get_for_user(owner, item.agent.handle, permission)
    return item


def _open() -> QuerySet[Decision]:
    return Decision.objects.filter(status=Decision.Status.OPEN)


def _shown() -> QuerySet[Decision]:
    """Return the open items, without those that a suspended agent has left."""
    return Decision.objects.filter(_IS_SHOWN)


def _is_from_stranger() -> Q:
    """Return the query form of `policy.owner_rules.is_unknown`, for the agent that has caused an item.

    For the hosted agent's own items, what has been written to that agent does not count.
    """
    records = Contact.objects.filter(agent=OuterRef("agent"), other=OuterRef("other"))
    known = records.exclude(approached=False, reached=False, saved_at=None, admitted_at=None, trusted_at=None)
    chosen = records.exclude(saved_at=None, admitted_at=None, trusted_at=None)
    return Q(~Exists(known), kind__in=FROM_OTHERS) | Q(~Exists(chosen), is_hosted=True)
