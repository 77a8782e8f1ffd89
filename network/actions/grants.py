"""Which personal details an agent may tell which contact. Only its owner gets here."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from network import events
from network.actions.line import Line
from network.actors import OwnerActor
from network.models import Action, Agent, Contact, Grant
from network.policy import Power
from network.protocol.screening import DetailKind, canonical
from network.queries import agents, contacts
from network.transactions import lock, write


@dataclass(frozen=True)
class Allowance:
    """What an owner allows for later, along with sending a message."""

    only_these_values: bool
    until: datetime | None


def change(
    owner: OwnerActor, handle: str, contact_id: str, *, allow_kinds: Collection[str], keep_kinds: Collection[str]
) -> None:
    """Revokes every kind not to be kept. The contact is named by id, since its handle may have changed hands."""
    agent = agents.reached(owner, handle, Power.OWN)
    with write():
        agent, contact = lock(agent, agents.counterpart_by_id(agent, contact_id))
        for kind in Grant.Kind:
            if kind in allow_kinds:
                allow(owner, agent, contact, kind)
            elif kind not in keep_kinds and agent.grants.filter(contact=contact, kind=kind, value="").delete()[0]:
                _record(owner, agent, contact, kind, Action.REVOKED)


def revoke(owner: OwnerActor, handle: str, grant_id: int) -> None:
    agent = agents.reached(owner, handle, Power.OWN)
    with write():
        (agent,) = lock(agent)
        for grant in agent.grants.filter(pk=grant_id):  # gone already is as good
            grant.delete()
            _record(owner, agent, grant.contact, grant.kind, Action.REVOKED)


def allow_details(owner: OwnerActor, line: Line, details: list[dict[str, str]], allowance: Allowance) -> bool:
    """Grants the details in a message that is going out, and says whether there was any to grant."""
    grantable = [detail for detail in details if detail["kind"] in Grant.Kind.values]
    for detail in grantable:
        value = canonical(DetailKind(detail["kind"]), detail["value"]) if allowance.only_these_values else ""
        allow(owner, line.sender, line.recipient, detail["kind"], value, allowance.until)
    return bool(grantable)


def allow(
    owner: OwnerActor, agent: Agent, contact: Agent, kind: str, value: str = "", until: datetime | None = None
) -> None:
    """Never shortens what is allowed already. The caller holds both agents' locks."""
    for grant in contacts.grants(agent, contact):
        lasts_as_long = grant.expires_at is None or (until is not None and grant.expires_at >= until)
        if grant.kind == kind and grant.value in ("", value) and lasts_as_long:
            return
    terms = {"granted_by": owner.user, "expires_at": until}
    Grant.objects.update_or_create(agent=agent, contact=contact, kind=kind, value=value, defaults=terms)
    Contact.objects.get_or_create(agent=agent, other=contact)  # so that the owner's list shows it
    _record(owner, agent, contact, kind, Action.GRANTED)


def _record(owner: OwnerActor, agent: Agent, contact: Agent, kind: str, action: Action) -> None:
    agent.controls_version += 1
    agent.save(update_fields=["controls_version"])
    events.record(agent, action, by=owner, other=contact, kind=kind)
