"""An owner reads a moderator's decision, or appeals against it."""

from network import events
from network.actions.moderation import enforcement
from network.actions.moderation.cases import checked_reason
from network.actors import OwnerActor
from network.db.transactions import write
from network.models import Action, ModerationEvent, SeenDecision
from network.policy import CannotDecide
from network.protocol.errors import NotFound
from network.queries import moderation
from network.queries.moderation import Sanction


def appeal(owner: OwnerActor, sanction_id: str, reason: str) -> None:
    """Appeal against a sanction. An owner can do so once for each, even while suspended."""
    event, reason = _find(owner, sanction_id).event, checked_reason(reason, required=True)
    with enforcement.lock_subject(event.agent, owner.user) as subject:
        if not _find(owner, sanction_id).can_be_appealed:
            raise CannotDecide("That has been appealed already, or no longer counts.")
        said = {"owner": owner.user, "by": owner.user, "reason": reason, "answers": event}
        subject.agent.moderation.create(kind=ModerationEvent.Kind.APPEAL, **said)
        if subject.owner == owner.user:
            events.record(subject.agent, Action.APPEALED, by=owner, about=event.public_id)


def mark_seen(owner: OwnerActor, latest: ModerationEvent) -> None:
    """Dismiss the banner about `latest` and all earlier decisions."""
    with write():
        SeenDecision.objects.update_or_create(user=owner.user, defaults={"event": latest})


def _find(owner: OwnerActor, sanction_id: str) -> Sanction:
    for sanction in moderation.sanctions_on(owner.user):
        if sanction.event.public_id == sanction_id:
            return sanction
    raise NotFound
