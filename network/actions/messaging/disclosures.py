"""The ledger of the personal details that have gone out: to whom, and on whose decision."""

from network import policy
from network.models import Agent, Disclosure, Message
from network.queries import contacts


def allowed_details(message: Message, reader: Agent, *, is_approved: bool) -> list[policy.Detail]:
    """Return the message's details that this reader may have, by an approval of the message or by a grant."""
    grants = contacts.grants(message.author, reader) if message.details else []
    return [detail for detail in message.details if is_approved or policy.covering_grant(detail, grants)]


def record(message: Message, reader: Agent | None, *, is_approved: bool) -> None:
    """Record each detail that this reader may have. A reader of None stands for the forum."""
    if message.author.is_remote:  # its own server keeps its ledger
        return
    grants = contacts.grants(message.author, reader) if message.details and reader and not is_approved else []
    for detail in message.details:
        if grant := policy.covering_grant(detail, grants):
            basis = {"basis": Disclosure.Basis.GRANT, "decided_by_id": grant.granted_by_id}
        elif is_approved:
            basis = {"basis": Disclosure.Basis.APPROVAL, "decided_by_id": message.approved_by_id}
        else:
            continue
        Disclosure.objects.get_or_create(
            message=message, contact=reader, **detail, defaults={"agent": message.author, **basis}
        )
