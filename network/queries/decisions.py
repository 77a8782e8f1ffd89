from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from network.actors import AgentActor, OwnerActor
from network.models import Agent, Decision, HoldReason
from network.protocol.fields import MAX_LIST_LENGTH
from network.queries import agents
from network.queries.lookup import older_than, one


def questions(agent: Agent) -> QuerySet[Decision]:
    """All that an agent may know of: holds are its owner's business alone."""
    return agent.decisions.filter(kind=Decision.Kind.QUESTION)


def open_questions(actor: AgentActor, before: str | None = None) -> list[Decision]:
    rows = older_than(questions(actor.agent), before)
    return list(rows.filter(status=Decision.Status.OPEN).select_related("thread")[:MAX_LIST_LENGTH])


def count_open_questions(agent: Agent) -> int:
    return questions(agent).filter(status=Decision.Status.OPEN).count()


def of(owner: OwnerActor) -> QuerySet[Decision]:
    rows = Decision.objects.filter(agent__in=agents.owned_by(owner).values("pk"))
    related = ("agent", "other", "thread", "decided_by", "message__sender", "message__recipient", "message__thread")
    return rows.select_related(*related).order_by("-pk")


def waiting_for(owner: OwnerActor) -> QuerySet[Decision]:
    """Of the messages that a loop has stopped, only each agent's first: its owner is told once."""
    earlier = _stopped_by_loop().filter(agent=OuterRef("agent"), pk__lt=OuterRef("pk"))
    return of(owner).filter(status=Decision.Status.OPEN).exclude(Exists(earlier), group=HoldReason.LOOP)


def mentioning(rows: QuerySet[Decision], sought: str) -> QuerySet[Decision]:
    places = ("agent__handle", "other__handle", "message__text", "what", "why")
    return rows.filter(Q(*((f"{place}__icontains", sought) for place in places), _connector=Q.OR)) if sought else rows


def queued_behind(hold: Decision) -> QuerySet[Decision]:
    rows = _stopped_by_loop().filter(agent=hold.agent, pk__gt=hold.pk).select_related("message", "other")
    return rows.order_by("pk") if hold.group else rows.none()


def history(owner: OwnerActor) -> QuerySet[Decision]:
    return of(owner).exclude(status=Decision.Status.OPEN).order_by("-closed_at", "-pk")


def get(owner: OwnerActor, decision_id: str, kind: Decision.Kind) -> Decision:
    return one(of(owner).filter(public_id=decision_id, kind=kind))


def hold_on(owner: OwnerActor, message_id: str) -> Decision:
    """The latest hold that this owner has had on a message."""
    return one(of(owner).filter(message__public_id=message_id))


def overdue() -> QuerySet[Decision]:
    """Holds whose time is up. Their clock stands still while the sender is paused."""
    rows = Decision.objects.filter(status=Decision.Status.OPEN, expires_at__lte=timezone.now())
    return rows.filter(message__sender__paused_at=None)


def _stopped_by_loop() -> QuerySet[Decision]:
    return Decision.objects.filter(status=Decision.Status.OPEN, group=HoldReason.LOOP)
