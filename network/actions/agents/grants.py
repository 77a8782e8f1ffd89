"""Grants: which personal details an agent may tell which contact. Only its owner can change them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from network import events, policy
from network.actions.agents.locking import changing_agent
from network.actions.messaging.locked_pair import LockedPair
from network.actors import OwnerActor
from network.db.transactions import lock, write
from network.models import Action, Agent, Contact, Grant
from network.policy import Detail, Permission
from network.queries import agents, contacts


@dataclass(frozen=True)
class Allowance:
    """The grant that an owner makes for later messages while approving one."""

    only_these_values: bool
    until: datetime | None

    def covers(self, *, shown: list[Detail], sent: list[Detail]) -> list[Detail]:
        """Return the details to grant: those that the page named, and never one that an edit brought in.

        A single value is granted only if the edit kept it, since its owner did not want a removed one to go out.
        """
        grantable = [detail for detail in shown if detail["kind"] in Grant.Kind.values]
        if not self.only_these_values:
            return grantable
        kept = set(map(policy.detail_key, sent))
        return [detail for detail in grantable if policy.detail_key(detail) in kept]


def change(
    owner: OwnerActor, handle: str, contact_id: str, *, allow_kinds: Collection[str], revoke_kinds: Collection[str]
) -> None:
    """Allow and revoke whole kinds, and leave the rest. The contact is named by id, since handles change hands."""
    agent = agents.get_for_user(owner, handle, Permission.OWN)
    with write():
        agent, contact = lock(agent, agents.counterpart_by_id(agent, contact_id))
        for kind in Grant.Kind:
            if kind in allow_kinds:
                allow(owner, agent, contact, kind)
            elif kind in revoke_kinds and agent.grants.filter(contact=contact, kind=kind, value="").delete()[0]:
                _record(owner, agent, contact, kind, Action.REVOKED)


def revoke(owner: OwnerActor, handle: str, grant_id: int) -> Grant | None:
    """Delete one grant and return it, or return None if it had gone already."""
    with changing_agent(owner, handle, Permission.OWN) as agent:
        if grant := agent.grants.filter(pk=grant_id).first():
            grant.delete()
            _record(owner, agent, grant.contact, grant.kind, Action.REVOKED)
    return grant


def allow_details(owner: OwnerActor, pair: LockedPair, details: list[Detail], allowance: Allowance) -> None:
    for kind, value in map(policy.detail_key, details):
        allow(owner, pair.sender, pair.recipient, kind, value if allowance.only_these_values else "", allowance.until)


def allow(
    owner: OwnerActor, agent: Agent, contact: Agent, kind: str, value: str = "", until: datetime | None = None
) -> None:
    """Grant a kind of detail, or one value, never shortening an earlier grant. The caller holds both locks."""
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
