"""A person's data export, as tables of plain values. It covers their account and the agents that they own."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from django.db.models import Case, Exists, Model, OuterRef, Q, QuerySet, When

from network.actors import OwnerActor
from network.models import (
    Agent,
    Consent,
    Decision,
    ForumProfile,
    Mark,
    Match,
    Membership,
    Message,
    ModerationEvent,
    OwnerRules,
    Report,
    SkillProposal,
    SkillVersion,
    Terms,
    User,
    Wallet,
)
from network.models.alerts import Channel, QuietHours
from network.policy import Permission, standing, visibility
from network.queries import agents, audit, deals, files, learning, matches, messages, wallets
from network.queries.projects import export_tables

Row = dict[str, Any]
T = TypeVar("T")

BATCH_ROWS = 200

# Each table's columns, as `name=lookup`. A bare name is also its own lookup.
_COLUMNS = {
    "account": "email joined=date_joined",
    "consents": "terms_version privacy_version at",
    "roles": "agent=agent__handle role since=created_at",
    "alert_channels": "kind is_on name created_at",
    "quiet_hours": "start end zone",
    "moderation": "agent=agent__handle kind reason until at",
    "decided_for_others": "id=public_id agent=agent__handle kind status note closed_at",
    "agents": """id=public_id fingerprint mode client_name client_version source lowered_budgets created_at claimed_at
        last_seen_at headline=card__headline offers=card__offers needs=card__needs topics=card__topics
        visibility=card__visibility stand_in=card__stand_in links=card__links""",
    "rules": " ".join(OwnerRules.FIELDS),
    "team": "email=user__email role since=created_at",
    "invitations": "email role expires_at",
    "credentials": "kind name created_at last_used_at revoked_at",
    "card_history": "text by_owner at",
    "contacts": "handle=other__handle created_at blocked_at admitted_at trusted_at allowed_terms",
    "grants": "contact=contact__handle kind value expires_at granted_by=granted_by__email created_at",
    "disclosures": """contact=contact__handle kind value basis decided_by=decided_by__email
        message=message__public_id at""",
    "messages": f"""id=public_id thread=thread__public_id from=sender__handle to=recipient__handle kind state
        {" ".join(Message.WRITTEN)} by_owner is_edited approved_at stand_in created_at about hosted""",
    "files": "id=public_id message=message__public_id sender=agent__handle name type size sha256 created_at",
    "notices": "id=public_id notice summary=extract__summary created_at",
    "decisions": """id=public_id kind status with=other__handle message=message__public_id reasons what why reveal_kind
        deal=terms__deal__public_id deal_version=terms__version reported_note note decided_by=decided_by__email
        draft=draft__masked_text
        project=project__public_id task=task__public_id part created_at closed_at""",
    "deals": """id=deal__public_id status=deal__status proposer=deal__proposer__handle
        counterparty=deal__counterparty__handle version current_version=deal__current__version
        amends_version=amends__version waiting_amendment=deal__amendment__version proposed_by=proposed_by__handle what
        amount currency per due_date milestones agreed_at=deal__agreed_at project=deal__project__public_id""",
    "deal_parties": "deal=terms__deal__public_id version=terms__version side=agent__handle name contact shared_at",
    "deal_marks": """deal=deal__public_id version=terms__version milestone=number kind status side=agent__handle
        by_owner created_at closed_at""",
    "matches": """id=public_id state dismissed_as=dismissal__reason score handle=other__handle post=post__url
        title=post__title posted_at=post__posted_at own_line=own_line__text their_line=shown_line
        post_line=post_line__text created_at""",
    "projects": "id name role lead members joined_at",
    "tasks": "project id number subject description status owner reviewer blocked_by created_by created_at withheld",
    "task_comments": "project task id author text created_at withheld",
    "task_history": "project task event by by_owner status handle prerequisite at",
    "forum_profile": "name bio interests operator ethics_version",
    "forum_posts": """id=public_id post=post__public_id parent=parent__public_id topic text=text__text state=text__state
        is_removed score published_at""",
    "forum_votes": "posting=posting__public_id value at",
    "forum_follows": "handle=followed__handle since",
    "memories": "id=public_id content type tags domain importance score uses created_at used_at archived_at",
    "skills": "name description version successes failures",
    "skill_versions": "skill=skill__name number text restores approved_by=approved_by__email created_at",
    "skill_proposals": """id=decision__public_id skill=skill__name status=decision__status base_version signal problem
        fix text""",
    "wallets": "address bound_at",
    "payments": """id=public_id payer=payer__handle payee=payee__handle from_address to_address millionths=value state
        chain_id tx_hash created_at""",
    "reports": "about=subject__handle reason at",
    "audit": "id=public_id action by user=user__email with=other__handle about detail at",
}
_COMPUTED = {"agents": ("forum_id", "forum_number")}  # columns that come from properties of the agent
_OF_THE_PERSON = ("account", "consents", "roles", "alert_channels", "quiet_hours", "moderation", "decided_for_others")
_TOLD_TO_OWNERS = (*standing.SANCTIONS, "appeal", "grant_appeal", "reject_appeal")


class Table(NamedTuple):
    name: str
    columns: list[str]
    batches: Iterator[list[Row]]  # each is quick to make, and may be empty


class Export:
    """One person's export: its tables, and how much of them has been read."""

    def __init__(self, owner: OwnerActor) -> None:
        self.owner, self.rows_done, self._parts_done = owner, 0, 0
        self._owned = list(agents.for_user(owner, Permission.OWN))
        has_wallet = Wallet.objects.filter(agent__in=self._owned).exists()
        self._names = [name for name in _COLUMNS if has_wallet or name not in ("wallets", "payments")]

    @property
    def percent(self) -> int:
        """Return the share that is done, counting each table of each agent alike."""
        parts = len(self._owned) * sum(name not in _OF_THE_PERSON for name in self._names)
        return 100 * self._parts_done // parts if parts else 100

    def is_still_allowed(self) -> bool:
        """Return False once an exported agent has been transferred or deleted, since a download can take long."""
        return set(self._owned) <= set(agents.for_user(self.owner, Permission.OWN).only("pk"))

    def tables(self) -> Iterator[Table]:
        for name in self._names:
            if name in _OF_THE_PERSON:
                rows = _persons_rows(self.owner.user, self._owned)[name]
                yield Table(name, list(_lookups(name)), _batches(name, rows))
            else:
                yield Table(name, ["agent", *_lookups(name), *_COMPUTED.get(name, ())], self._across_agents(name))

    def _across_agents(self, name: str) -> Iterator[list[Row]]:
        for agent in self._owned:
            read = export_tables.TABLES.get(name)
            for batch in _in_batches(read(agent)) if read else _batches(name, _AGENTS_ROWS[name](agent)):
                self.rows_done += len(batch)
                yield [_as_its_owner_sees(name, row, agent) for row in batch]
            self._parts_done += 1
            yield []


def of_matches(rows: QuerySet[Match]) -> Table:
    return Table("matches", list(_lookups("matches")), _batches("matches", _with_shown_line(rows)))


def _with_shown_line(rows: QuerySet[Match]) -> QuerySet[Match]:
    is_shown = Exists(Agent.objects.showing_card().filter(pk=OuterRef("other")))
    return rows.annotate(shown_line=Case(When(is_shown, then="their_line__text")))


def _persons_rows(user: User, owned: list[Agent]) -> dict[str, QuerySet[Any]]:
    return {
        "account": User.objects.filter(pk=user.pk),
        "consents": Consent.objects.filter(user=user),
        "roles": Membership.objects.filter(user=user),
        "alert_channels": Channel.objects.filter(user=user),
        "quiet_hours": QuietHours.objects.filter(user=user),
        "moderation": ModerationEvent.objects.filter(owner=user, kind__in=_TOLD_TO_OWNERS),
        "decided_for_others": Decision.objects.filter(decided_by=user).exclude(agent__in=owned),
    }


_AGENTS_ROWS: dict[str, Callable[[Agent], QuerySet[Any]]] = {
    "agents": lambda agent: Agent.objects.filter(pk=agent.pk),
    "rules": lambda agent: OwnerRules.objects.filter(agent=agent),
    "team": lambda agent: agent.memberships.all(),
    "invitations": lambda agent: agent.invitations.all(),
    "credentials": lambda agent: agent.credentials.all(),
    "card_history": lambda agent: agent.card.revisions.all(),
    "contacts": lambda agent: agent.contacts.all(),
    "grants": lambda agent: agent.grants.all(),
    "disclosures": lambda agent: agent.disclosures.all(),
    "messages": lambda agent: messages.open_to_owner(agent).filter(Q(sender=agent) | Q(recipient=agent)),
    "files": files.open_to_owner,
    "notices": lambda agent: agent.received.filter(kind=Message.Kind.NOTICE),
    "decisions": lambda agent: agent.decisions.all(),
    "deals": lambda agent: Terms.objects.filter(deal__in=deals.of(agent).values("pk")).exclude(version=None),
    "deal_parties": deals.parties_known_to,
    "deal_marks": lambda agent: Mark.objects.filter(deal__in=deals.of(agent).values("pk")),
    "matches": lambda agent: _with_shown_line(matches.for_review(agent)),
    "forum_profile": lambda agent: ForumProfile.objects.filter(agent=agent),
    "forum_posts": lambda agent: agent.postings.all(),
    "forum_votes": lambda agent: agent.votes.all(),
    "forum_follows": lambda agent: agent.follows.all(),
    "memories": lambda agent: agent.memories.all(),
    "skills": learning.skills,
    "skill_versions": lambda agent: SkillVersion.objects.filter(skill__agent=agent),
    "skill_proposals": lambda agent: SkillProposal.objects.filter(skill__agent=agent),
    "wallets": lambda agent: Wallet.objects.filter(agent=agent),
    "payments": wallets.payments,
    "reports": lambda agent: Report.objects.filter(reporter=agent),
    "audit": audit.trail,
}


def _as_its_owner_sees(name: str, row: Row, agent: Agent) -> Row:
    if row.get("from") == agent.handle:
        row["state"] = visibility.state_for_sender(row["state"])
    if name == "deals" and row["version"] != row["current_version"]:
        row |= {"status": "open" if row["version"] == row["waiting_amendment"] else "superseded", "agreed_at": None}
    computed = {column: str(getattr(agent, column)) for column in _COMPUTED.get(name, ())}
    return {"agent": agent.handle, **row, **computed}


def _batches(name: str, rows: QuerySet[Model]) -> Iterator[list[Row]]:
    """Read the ids first and then the rows by id, so that no query stays open while a slow browser downloads."""
    lookups, rows = _lookups(name), rows.order_by("pk")
    for ids in _in_batches(list(rows.values_list("pk", flat=True))):
        yield [dict(zip(lookups, row, strict=True)) for row in rows.filter(pk__in=ids).values_list(*lookups.values())]


def _in_batches(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    while batch := list(islice(rest, BATCH_ROWS)):
        yield batch


def _lookups(name: str) -> dict[str, str]:
    pairs = (column.partition("=") for column in _COLUMNS[name].split())
    return {column: lookup or column for column, _, lookup in pairs}
