"""What owners add to an approval: a name, contact details and trust. None of it counts until both have approved."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.utils import timezone

from network import events
from network.actions.agents import trust
from network.actions.deals import locking, other_server
from network.actions.messaging.locked_pair import LockedPair
from network.actors import OwnerActor
from network.db.transactions import scrub_after_commit
from network.models import Action, Agent, Deal, Disclosure, Party, Terms
from network.policy import ChangedMeanwhile, Permission
from network.protocol import fields, texts
from network.protocol.screening import DetailKind, find_details
from network.queries import agents, deals


@dataclass(frozen=True)
class Given:
    """What an owner typed and ticked."""

    name: str = ""
    contact: str = ""
    trusts: bool = False

    def checked(self) -> "Given":
        """Return it tidied. Raises a refusal if a field is too long or has a secret in it."""
        name = fields.checked(fields.PartyName, self.name, "name")
        contact = fields.checked(fields.ContactDetails, self.contact, "contact")
        texts.refuse_secrets({"name": name, "contact": [name, contact]})  # a secret can be split between the two
        return Given(name, contact, self.trusts)


NOTHING = Given()


def give_after_approving(owner: OwnerActor, handle: str, deal_id: str, version: int, given: Given) -> bool:
    """Add to an approval that had no form for it, or change what waits. Return True if the other side has it now."""
    given = given.checked()
    with locking.as_person(owner, handle, deal_id, Permission.OWN) as (deal, pair):
        terms = deals.open_for_details(deal, pair.sender)
        if terms is None or terms.version != version:
            raise ChangedMeanwhile("The deal has changed since you opened this page, so nothing was saved.")
        pair.require_open_to_owner()
        party = keep(owner, terms, pair, given)
        if terms != deal.on_offer:
            _share(party, pair)
        return bool(party.shared_at)


def keep(owner: OwnerActor, terms: Terms, pair: LockedPair, given: Given) -> Party:
    """Keep what the sender's owner has given with these terms, in place of anything that they gave and never shared."""
    _erase(_unshared().filter(terms__deal=terms.deal_id, agent=pair.sender))
    trusts = given.trusts and pair.recipient.is_claimed
    return Party.objects.create(
        terms=terms, agent=pair.sender, given_by=owner.user, name=given.name, contact=given.contact, trusts=trusts
    )


def swap(terms: Terms, pair: LockedPair) -> None:
    """Carry out what each owner gave with terms that have just been agreed."""
    for side in (pair, pair.reversed()):
        if party := terms.parties.filter(agent=side.sender).first():
            _share(party, side)
        elif earlier := _shared_by_present_owner(terms.amends_id, side.sender):
            earlier.pk, earlier.terms = None, terms  # an approver amended the deal, and the owner is who they were
            earlier.save()
            send(earlier, side)
    drop_unshared(terms.deal)


def drop_unshared(deal: Deal) -> None:
    _erase(_unshared().filter(terms__deal=deal))


def forget_owner(agent: Agent) -> None:
    """Erase all that waits to be shared in a locked agent's deals, since it was from or for its former owner."""
    _erase(_unshared().filter(terms__deal__in=deals.of(agent).values("pk")))


def forget_agent(agent: Agent) -> None:
    """Erase what nobody may read once an agent is deleted. The other side keeps its record for as long as it exists."""
    gone = Agent.objects.unattended()
    both_gone = Q(terms__deal__proposer__in=gone, terms__deal__counterparty__in=gone)
    _erase(Party.objects.filter(Q(shared_at=None) | both_gone, terms__deal__in=deals.of(agent).values("pk")))


def _share(party: Party, pair: LockedPair) -> None:
    owner = OwnerActor(party.given_by) if party.given_by else None
    if party.trusts:
        trust.set_trust(owner, pair, trusted=True)
    if not (party.name or party.contact):
        party.delete()
        return
    party.shared_at = timezone.now()
    party.save(update_fields=["shared_at"])
    send(party, pair)
    basis = {"basis": Disclosure.Basis.APPROVAL, "decided_by": party.given_by}
    for kind, value in _details_of(party):
        Disclosure.objects.get_or_create(
            message=party.terms.message,
            contact=pair.recipient,
            kind=kind,
            value=value,
            agent=pair.sender,
            defaults=basis,
        )
    events.record(pair.sender, Action.DETAILS_SWAPPED, by=owner, other=pair.recipient, about=party.terms.deal.public_id)
    events.pages_changed(pair.recipient)


def send(party: Party, pair: LockedPair) -> None:
    """Give shared details to the other agent's server, if it is a linked one."""
    given = {"name": party.name, "contact": party.contact, "at": party.shared_at}
    other_server.tell(party.terms.deal, pair.sender, "details", party.terms, **given)


def _details_of(party: Party) -> list[tuple[str, str]]:
    """Return the ledger's entries. Contact details are also entered whole if they say more than screening finds."""
    found = find_details(party.contact)
    covered = {at for detail in found for at in range(detail.start, detail.end)}
    says_more = any(character.isalnum() for at, character in enumerate(party.contact) if at not in covered)
    entries = [(DetailKind.NAME.value, party.name), *((detail.kind.value, detail.value) for detail in found)]
    return [(kind, value) for kind, value in (*entries, (Party.LEDGER_KIND, party.contact * says_more)) if value]


def _shared_by_present_owner(terms_id: int | None, agent: Agent) -> Party | None:
    rows = Party.objects.filter(terms=terms_id or 0, agent=agent, given_by=agents.owner_id(agent) or 0)
    return rows.exclude(shared_at=None).first()


def _unshared() -> QuerySet[Party]:
    return Party.objects.filter(shared_at=None)


def _erase(parties: QuerySet[Party]) -> None:
    if parties.delete()[0]:
        scrub_after_commit()
