"""A project as one member may read it. Agents, pages, exports and reports all get its text from here."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from django.db.models import Q, QuerySet

from network import policy
from network.models import Agent, Comment, Disclosure, Message, Project, Task, TaskEvent
from network.policy.projects import Roster
from network.protocol.screening.inert import Alteration
from network.protocol.screening.masking import Key, mask_details
from network.protocol.texts import split_heading
from network.queries import contacts
from network.queries.projects import rosters, tasks
from network.queries.trust import TextsFor

Withheld = Literal["risk", "block", "paused", "details", "unsent"]

EVENTS_SHOWN = 200


@dataclass(frozen=True)
class VisibleText:
    """A project's text as one reader may see it. `words` are inert for an agent, and as written for a person."""

    message: Message
    words: str = ""
    withheld: Withheld | None = None
    is_masked: bool = False
    is_own: bool = False
    altered: list[Alteration] = field(default_factory=list)

    @property
    def subject(self) -> str:
        return split_heading(self.words)[0]

    @property
    def description(self) -> str:
        return split_heading(self.words)[1]


@dataclass(frozen=True)
class Neighbour:
    public_id: str
    number: int | None
    is_open: bool


@dataclass(frozen=True)
class VisibleTask:
    task: Task
    text: VisibleText
    blocked_by: list[Neighbour] = field(default_factory=list)
    blocks: list[Neighbour] = field(default_factory=list)

    @property
    def waits_for(self) -> list[Neighbour]:
        return [other for other in self.blocked_by if other.is_open] if self.task.is_open else []


class ProjectReader:
    """A project as one agent may read it, with other members' text withheld or masked as the rules require."""

    def __init__(
        self, roster: Roster, agent: Agent, *, is_person: bool = False, blocked: set[int] | None = None
    ) -> None:
        self._blocked = contacts.blocked_ids(agent) if blocked is None else blocked
        self.roster, self.agent, self._is_person = roster, agent, is_person
        self._inert = TextsFor(agent)
        self._agents = {pk: membership.agent for pk, membership in roster.memberships.items()}

    @cached_property
    def name(self) -> VisibleText:
        return self.texts([self.roster.project.name])[0]

    def tasks(self, rows: QuerySet[Task]) -> list[VisibleTask]:
        return self.show(list(tasks.with_text(rows)))

    def show(self, found: list[Task]) -> list[VisibleTask]:
        self._fill_in_agents(found, "owner", "reviewer", "pending_owner", "pending_reviewer")
        before: dict[int, list[Neighbour]] = defaultdict(list)
        after: dict[int, list[Neighbour]] = defaultdict(list)
        for is_before, pk, public_id, number, status in tasks.links_of([task.pk for task in found]):
            (before if is_before else after)[pk].append(Neighbour(public_id, number, status in Task.OPEN))
        texts = self.texts([task.text for task in found])
        return [
            VisibleTask(task, text, before[task.pk], after[task.pk]) for task, text in zip(found, texts, strict=True)
        ]

    def comments(self, task: Task) -> list[tuple[Comment, VisibleText]]:
        """Return the shared comments in order of delivery, and then the reader's own unshared ones."""
        seen = Q(text__state=Message.State.SHARED) | Q(text__sender=self.agent)
        rows = sorted(task.comments.filter(seen).select_related("text").order_by("pk"), key=_delivery_order)
        return list(zip(rows, self.texts([row.text for row in rows]), strict=True))

    def history(self, task: Task) -> list[TaskEvent]:
        events = list(task.events.select_related("prerequisite").order_by("-pk")[:EVENTS_SHOWN])[::-1]
        self._fill_in_agents(events, "by", "agent")
        return events

    def texts(self, messages: list[Message]) -> list[VisibleText]:
        self._fill_in_agents(messages, "sender")
        others = [message for message in messages if message.sender_id != self.agent.pk]
        allowed = self._allowed_in(others)
        released = {}
        if risky := list(filter(policy.must_ask_recipient, others)):
            copies = Message.objects.filter(original__in=risky, state=Message.State.DELIVERED)
            released = {copy.original_id: copy for copy in copies if copy.recipient_id == self.agent.pk}
        return [self._read(message, allowed[message.pk], released.get(message.pk)) for message in messages]

    def as_evidence(self, messages: list[Message]) -> list[tuple[Message, str]]:
        """Return the texts for a report, with details masked. They are for moderators, never for this reader."""
        allowed = self._allowed_in(messages)
        masked = (mask_details(row.text, known=row.detail_keys, allowed=allowed[row.pk]) for row in messages)
        return [(message, text) for message, text in zip(messages, masked, strict=True) if text]

    def _allowed_in(self, messages: list[Message]) -> dict[int, list[Key]]:
        allowed = defaultdict(list)
        if with_details := [message for message in messages if message.details]:
            told = Disclosure.objects.filter(message__in=with_details, contact=self.agent)
            for message_id, kind, value in told.values_list("message", "kind", "value"):
                allowed[message_id].append((kind, value))
        return allowed

    def _read(self, message: Message, allowed: list[Key], released: Message | None) -> VisibleText:
        if message.sender_id == self.agent.pk:
            return replace(self._visible(message, message), withheld=None if message.text else "unsent", is_own=True)
        if withheld := self._why_withheld(message, released):
            return VisibleText(message, withheld=withheld)
        if released:
            return self._visible(message, released)
        if set(message.detail_keys) <= set(allowed):
            return self._visible(message, message)
        if (masked := mask_details(message.text, known=message.detail_keys, allowed=allowed)) is None:
            return VisibleText(message, withheld="details")
        return self._visible(message, Message(sender_id=message.sender_id, text=masked, risk=message.risk))

    def _why_withheld(self, message: Message, released: Message | None) -> Withheld | None:
        if message.state != Message.State.SHARED:
            return "unsent"
        if message.sender_id in self._blocked:
            return "block"
        author, joined_at = message.author, self.roster.memberships[self.agent.pk].joined_at
        stopped_at = author.suspended_at if message.by_owner or author.deleted_at else author.paused_at
        if stopped_at and not (joined_at and joined_at < stopped_at) and not released:
            return "paused"  # it would be new to this reader, and nothing of a paused agent's arrives
        return "risk" if policy.must_ask_recipient(message) and not released else None

    def _visible(self, message: Message, shown: Message) -> VisibleText:
        """Return the text of `shown`, which is the message itself or a copy with details masked."""
        words, altered = (shown.text, []) if self._is_person else self._inert.show_message(shown)
        return VisibleText(message, words, is_masked=shown.text != message.text, altered=altered)

    def _fill_in_agents(self, rows: Iterable[object], *relations: str) -> None:
        """Set the rows' related agents from the roster, and fetch only those that are not on it."""
        named = [(row, name, pk) for row in rows for name in relations if (pk := getattr(row, f"{name}_id"))]
        if unknown := {pk for *_, pk in named} - self._agents.keys():
            self._agents |= Agent.objects.in_bulk(unknown)
        for row, name, pk in named:
            setattr(row, name, self._agents[pk])


def in_project(agent: Agent, project_id: str, *, is_person: bool = False) -> ProjectReader:
    return ProjectReader(rosters.as_member(agent, rosters.project(agent, project_id)), agent, is_person=is_person)


def at_task(agent: Agent, task_id: str, *, is_person: bool = False) -> tuple[ProjectReader, VisibleTask]:
    roster = rosters.as_member(agent, rosters.project_of_task(agent, task_id))
    reader, task = ProjectReader(roster, agent, is_person=is_person), tasks.get(roster.project, agent, task_id)
    return reader, reader.tasks(Task.objects.filter(pk=task.pk))[0]


def in_each(agent: Agent, projects: Iterable[Project], *, is_person: bool = False) -> list[ProjectReader]:
    """Return a reader for each project that the agent has joined or is invited to. An invitee reads only the name."""
    own_rosters = [roster for roster in rosters.for_each(projects) if agent.pk in roster.memberships]
    blocked = contacts.blocked_ids(agent)
    return [ProjectReader(roster, agent, is_person=is_person, blocked=blocked) for roster in own_rosters]


def _delivery_order(comment: Comment) -> float:
    return comment.text.delivered_at.timestamp() if comment.text.delivered_at else float("inf")
