"""An owner changes an agent's rules. That takes the agent's lock, so a later send always meets the new ones."""

from collections.abc import Collection, Mapping

from network import events
from network.actions.agents import cards
from network.actions.agents.locking import changing_agent
from network.actions.discovery import indexing
from network.actions.hosted import scheduling
from network.actions.messaging import inbox, unread_mail
from network.actions.messaging.inbox import OwnerWords
from network.actions.messaging.locked_pair import LockedPair
from network.actors import OwnerActor
from network.db.transactions import write
from network.models import Action, Agent, OwnerRules
from network.policy import ChangedMeanwhile, Permission
from network.policy.owner_rules import checked_rules
from network.protocol.screening.private_terms import letters_of
from network.queries import agents, owner_rules
from network.realtime import notify


def save(owner: OwnerActor, handle: str, typed: Mapping[str, object], *, based_on: int | None = None) -> OwnerRules:
    """Replace the rules with those typed. `based_on` is their version when the form was opened."""
    new = checked_rules(agents.get_for_user(owner, handle, Permission.OWN), typed)
    with changing_agent(owner, handle, Permission.OWN) as agent:
        old = owner_rules.of(agent)
        changed = [name for name in OwnerRules.FIELDS if getattr(new, name) != getattr(old, name)]
        if old.version and not changed:
            return old
        if based_on not in (None, old.version):
            raise ChangedMeanwhile("The rules have changed since this form was opened.")
        new.version = old.version + 1
        new.save()
        _count_change(agent)
        events.record(agent, Action.RULES_CHANGED, by=owner, changed=changed)
        _forget_removed_terms(agent, new)
        cards.apply_new_rules(agent, old)
        if {"linked_servers", "blocked_servers"}.intersection(changed):
            if agent.card.is_published:
                indexing.store(agent.card)  # so that it is matched again
            notify.run_task("share_cards")
        if "tell_me_after_hours" in changed:
            unread_mail.follow_rules(agent, old, new)
        scheduling.follow_rules(agent, new)
        if "instructions" in changed:
            sentence = f"Your owner has {'changed' if new.instructions else 'removed'} your instructions."
            words = OwnerWords(owner.user, "instructions", new.instructions)
            inbox.notify(agent, agent.public_id, "instructions_changed", f"{sentence} See your policy.", words=words)
    return new


def change_allowed_terms(
    owner: OwnerActor, handle: str, contact_id: str, *, allow: Collection[str] = (), revoke: Collection[str] = ()
) -> None:
    agent = agents.get_for_user(owner, handle, Permission.OWN)
    with write():
        pair = LockedPair.lock(agent, agents.counterpart_by_id(agent, contact_id))
        allow_terms(owner, pair, allow)
        if revoked := [term for term in pair.outward.allowed_terms if term in revoke]:
            pair.outward.allowed_terms = [term for term in pair.outward.allowed_terms if term not in revoked]
            pair.outward.save()
            _count_change(pair.sender)
            events.record(pair.sender, Action.TERM_REVOKED, by=owner, other=pair.recipient)


def allow_terms(owner: OwnerActor, pair: LockedPair, terms: Collection[str]) -> list[str]:
    """Let the sender say those of these terms that are on its list to the recipient, and return them."""
    listed = [term for term in owner_rules.of(pair.sender).never_say if term in terms]
    if added := [term for term in listed if term not in pair.outward.allowed_terms]:
        pair.outward.allowed_terms = [*pair.outward.allowed_terms, *added]
        pair.outward.save()
        _count_change(pair.sender)
        events.record(pair.sender, Action.TERM_ALLOWED, by=owner, other=pair.recipient)
    return listed


def _forget_removed_terms(agent: Agent, rules: OwnerRules) -> None:
    """Keep each contact's allowed terms to those on the list, so that a term that is put back starts out private."""
    for contact in owner_rules.allowed_terms(agent):
        allowed = set(map(letters_of, contact.allowed_terms))
        contact.allowed_terms = [term for term in rules.never_say if letters_of(term) in allowed]
        contact.save(update_fields=["allowed_terms"])


def _count_change(agent: Agent) -> None:
    agent.controls_version += 1
    agent.save(update_fields=["controls_version"])
