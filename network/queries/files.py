"""Who may have which file."""

from datetime import timedelta

from django.db.models import Q, QuerySet, Sum
from django.utils import timezone

from network import policy
from network.actors import AgentActor, OwnerActor
from network.models import Agent, File, Message, Report, User
from network.policy import trust
from network.protocol.errors import Blocked, NotFound, OwnerRequired
from network.queries import agents, contacts, messages, moderation
from network.queries.lookup import one

KEPT_FOR_RECIPIENT = timedelta(days=30)  # before its sender's owner can erase it


def stored() -> QuerySet[File]:
    return File.objects.filter(state=File.State.STORED).defer("screened_text")


def for_agent(actor: AgentActor, file_id: str) -> File:
    """Return a file that was delivered to the agent, if its owner trusts the sender and the message is not risky."""
    reader = actor.agent
    messages.require_still_reading(actor)
    delivered = Q(message__recipient=reader, message__state=Message.State.DELIVERED)
    file = one(stored().filter(delivered | Q(agent=reader), public_id=file_id).select_related("agent", "message"))
    record, theirs = contacts.between(reader, file.agent)
    if record.blocked_at or theirs.blocked_at:
        raise Blocked
    level = trust.for_risk(trust.level(file.agent, record), file.message.risk if file.message else 0)
    if level < trust.Trust.TRUSTED or file.agent.suspended_at:
        raise OwnerRequired(
            "Ask your owner to download it: you get files only from a trusted contact in good standing."
        )
    return file


def open_to_owner(agent: Agent) -> QuerySet[File]:
    """Return the files of the messages that the agent's owner may read."""
    own = messages.open_to_owner(agent).filter(Q(sender=agent) | Q(recipient=agent))
    requested = Q(message__recipient=agent, message__state=Message.State.REQUESTED)
    return stored().filter(Q(message__in=own.values("pk")) | requested)


def for_owner(owner: OwnerActor, handle: str, file_id: str) -> File:
    return one(open_to_owner(agents.get_for_user(owner, handle)).filter(public_id=file_id))


def for_moderator(owner: OwnerActor, file_id: str) -> File:
    """Return a file that a report still has as evidence, even if its sender has erased it since."""
    policy.require_moderator(owner)
    report = Report.objects.filter(files__public_id=file_id, evidence__isnull=False).select_related("subject").first()
    if report is None:
        raise NotFound
    moderation.require_not_own_case(owner, report.subject)
    return report.files.get(public_id=file_id)


def counted_for(owner: OwnerActor) -> QuerySet[File]:
    """Return the files that count in a person's quota, largest first."""
    return stored().filter(owner=owner.user).select_related("agent", "message").order_by("-size", "pk")


def bytes_used(owner: User) -> int:
    kept = File.objects.filter(owner=owner).exclude(state=File.State.ERASED)
    return int(kept.aggregate(bytes=Sum("size", default=0))["bytes"])


def may_be_erased(file: File) -> bool:
    return file.message is None or file.message.created_at < timezone.now() - KEPT_FOR_RECIPIENT


def in_quota(owner: OwnerActor, file_id: str) -> File:
    return one(counted_for(owner).filter(public_id=file_id))


def of_message(message: Message) -> list[File]:
    """Return a message's files with what screening found in them, also before the message is stored."""
    return list(File.objects.filter(public_id__in=message.file_ids).order_by("pk")) if message.files else []
