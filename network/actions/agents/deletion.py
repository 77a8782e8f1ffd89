"""Deleting an agent or an account.

The other side keeps what was delivered to it, and the record of any deal; a project keeps what was written in it
until its last member leaves. Forum posts are erased. Reports, the moderation log and spent nonces stay too.
"""

from contextlib import suppress

from django.db.models import Q
from django.utils import timezone

from network import events, policy
from network.actions import audit
from network.actions.agents import trust
from network.actions.deals import deal_approvals, marks, parties
from network.actions.discovery import indexing
from network.actions.federation import outbox
from network.actions.files import erasing
from network.actions.forum import deletion
from network.actions.messaging import content
from network.actions.projects import memberships
from network.actions.wallet import payment_checks
from network.actors import AgentActor, OwnerActor
from network.db.transactions import lock, lock_person, scrub_after_commit, write
from network.models import (
    Agent,
    Card,
    Contact,
    Decision,
    File,
    Grant,
    Invitation,
    Match,
    Message,
    OwnerRules,
    RecoveryCode,
    Terms,
)
from network.policy import Ability, Permission
from network.protocol.errors import UnknownAgent
from network.queries import agents, deals
from network.realtime import notify


def delete_self(actor: AgentActor) -> None:
    _delete(actor.agent, Ability.LEAVE)


def delete_agent(owner: OwnerActor, handle: str) -> None:
    _delete(agents.get_for_user(owner, handle, Permission.OWN), Ability.SEND_AS_OWNER)


def delete_remote(agent: Agent) -> None:
    """Delete the row of an agent that its own server has deleted. A suspension here cannot stop that."""
    with suppress(UnknownAgent):  # it has just been deleted
        _delete(agent, Ability.LOOK_AFTER_ITSELF)


def delete_account(owner: OwnerActor) -> None:
    """Delete a person's agents one by one and then the account, so that after a failure they can try again."""
    owned = list(agents.for_user(owner, Permission.OWN))
    policy.require_good_standing(owner.user)
    for agent in owned:  # so that a refusal comes before anything has gone
        policy.require(agent, Ability.SEND_AS_OWNER)
    for agent in owned:
        delete_agent(owner, agent.handle)
    with write():
        policy.require_good_standing(lock_person(owner.user))
        lock(*Agent.objects.filter(former_owner=owner.user))
        Invitation.objects.filter(email=owner.user.email).delete()
        audit.forget_email(owner.user.email)
        owner.user.memberships.all().delete()
        owner.user.delete()
        scrub_after_commit()


def _delete(agent: Agent, ability: Ability) -> None:
    unsettled = list(deals.unsettled(agent))
    with write():
        agent, *others = lock(agent, *(deal.other_than(agent) for deal in unsettled))
        policy.require(agent, ability)
        indexing.store(Card(agent=agent))  # first: the index's lock orders deletions, so two cannot deadlock
        for deal, other in zip(unsettled, others, strict=True):
            deal_approvals.call_off_whatever_waits(deal, agent, other)
        marks.stop_asking(agent)
        content.withdraw(agent.sent.all())
        outbox.add_deletions(agent)
        deletion.forget(agent)
        memberships.erase_what_nobody_may_read(agent)
        payment_checks.forget(agent)
        for member in agent.memberships.all():
            notify.wake(notify.owner_group(member.user_id))
        agent.deleted_at, agent.source, agent.former_owner_id = timezone.now(), "", agents.owner_id(agent)
        agent.save(update_fields=["deleted_at", "source", "former_owner"])
        _forget(agent)
        events.inbox_changed(agent)
        scrub_after_commit()
    memberships.remove_deleted_agents(agent)


def _forget(agent: Agent) -> None:
    own = (agent.credentials, agent.memberships, agent.invitations, agent.consents, agent.audit, agent.card.revisions)
    for rows in (*own, agent.disclosures, agent.memories, agent.skills, agent.hosted_runs):
        rows.all().delete()
    RecoveryCode.objects.filter(agent=agent).delete()
    OwnerRules.objects.filter(agent=agent).delete()
    agent.contacts.update(allowed_terms=[])
    trust.end_all(agent)
    # Locked first, so that no alert about one can be queued between finding its alerts and deleting it.
    list(agent.decisions.select_for_update().values_list("pk"))
    agent.decisions.exclude(kind=Decision.Kind.DEAL).delete()
    agent.decisions.update(note="")
    contacts = Contact.objects.filter(Q(agent=agent) | Q(other=agent))
    was_in_a_project = agent.project_memberships.exists() or agent.sent.exclude(project=None).exists()
    (contacts.filter(blocked_at=None) if was_in_a_project else contacts).delete()  # there, a block still hides text
    Match.objects.filter(Q(agent=agent) | Q(other=agent)).delete()
    Grant.objects.filter(Q(agent=agent) | Q(contact=agent)).delete()

    gone = Agent.objects.unattended()
    unreadable = Q(sender=agent, recipient__in=gone) | Q(Q(sender=None) | Q(sender__in=gone), recipient=agent)
    parties.forget_agent(agent)
    Terms.objects.filter(message__in=Message.objects.filter(unreadable)).update(**Terms.ERASED)
    erasing.erase(File.objects.filter(Q(message__in=Message.objects.filter(unreadable)) | Q(agent=agent, message=None)))
    agent.files.update(owner=None)  # the rest are the other side's now
    Message.objects.filter(unreadable).update(**Message.ERASED)
