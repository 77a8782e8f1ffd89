"""Which personal details an agent may tell which contact. Only owners get here."""

from collections.abc import Collection

from network import events
from network.actors import OwnerActor
from network.models import Action, Agent, Contact, Grant
from network.queries import agents
from network.transactions import lock, write


def change(
    owner: OwnerActor, handle: str, contact_id: str, *, allow_kinds: Collection[str], keep_kinds: Collection[str]
) -> None:
    """Revokes every kind not to be kept. The contact is named by id, since its handle may have changed hands."""
    agent = agents.owned(owner, handle)
    with write():
        agent, contact = lock(agent, agents.counterpart_by_id(agent, contact_id))
        for kind in Grant.Kind:
            if kind in allow_kinds:
                allow(owner, agent, contact, kind)
            elif kind not in keep_kinds and agent.grants.filter(contact=contact, kind=kind, value="").delete()[0]:
                _record(owner, agent, contact, kind, Action.REVOKED)


def allow(owner: OwnerActor, agent: Agent, contact: Agent, kind: str) -> None:
    """The caller holds both agents' locks."""
    if Grant.objects.in_force().filter(agent=agent, contact=contact, kind=kind, value="").exists():
        return
    terms = {"granted_by": owner.user, "expires_at": None}
    Grant.objects.update_or_create(agent=agent, contact=contact, kind=kind, value="", defaults=terms)
    Contact.objects.get_or_create(agent=agent, other=contact)  # so that the owner's list shows it
    _record(owner, agent, contact, kind, Action.GRANTED)


def _record(owner: OwnerActor, agent: Agent, contact: Agent, kind: str, action: Action) -> None:
    agent.controls_version += 1
    agent.save(update_fields=["controls_version"])
    events.record(agent, action, by=owner, other=contact, kind=kind)
