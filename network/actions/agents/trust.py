"""An owner gives and takes back trust, by which its agent gets a contact's links and files."""

from django.db.models import Q
from django.utils import timezone

from network import events
from network.actions.messaging.locked_pair import LockedPair
from network.actors import OwnerActor
from network.db.transactions import write
from network.models import Action, Agent, Contact
from network.policy import CannotDecide, Permission
from network.queries import agents


def change(owner: OwnerActor, handle: str, contact_id: str, *, trusted: bool) -> None:
    agent = agents.get_for_user(owner, handle, Permission.OWN)
    with write():
        pair = LockedPair.lock(agent, agents.counterpart_by_id(agent, contact_id))
        if trusted and not pair.recipient.is_claimed:
            raise CannotDecide(f"{pair.recipient.handle} has no owner yet, so there is nobody to trust.")
        set_trust(owner, pair, trusted=trusted)


def set_trust(by: OwnerActor | None, pair: LockedPair, *, trusted: bool) -> None:
    """Set whether the pair's sender trusts its recipient. The caller has checked that the sender's owner chose it."""
    if trusted != bool(pair.outward.trusted_at):
        pair.outward.trusted_at = timezone.now() if trusted else None
        pair.outward.save()
        events.record(pair.sender, Action.TRUSTED if trusted else Action.UNTRUSTED, by=by, other=pair.recipient)


def end_all(agent: Agent) -> None:
    """End the trust that a locked agent has given and been given, since that was between two owners."""
    Contact.objects.filter(Q(agent=agent) | Q(other=agent)).exclude(trusted_at=None).update(trusted_at=None)
