"""A project's members, as the gate sees them; and what follows when a text has passed it."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from network import policy, project_policy
from network.actions.line import Line
from network.actions.projects import assigning, graph
from network.actions.projects.circle import Circle
from network.models import Agent, Grant, Message, Task, TaskEvent
from network.policy import Ability
from network.protocol.errors import Refusal
from network.queries import contacts


@dataclass(frozen=True)
class Members:
    circle: Circle
    is_public = False

    @property
    def sender(self) -> Agent:
        return self.circle.me

    @cached_property
    def lines(self) -> list[Line]:
        return [self.circle.line(self.sender, reader) for reader in self.circle.readers_of(self.sender)]

    def lines_for(self, message: Message) -> list[Line]:
        named = message.approved_for
        return [line for line in self.lines if named is None or line.recipient.public_id in named]

    def grants_for(self, message: Message) -> list[list[Grant]]:
        return [contacts.grants(self.sender, line.recipient) for line in self.lines_for(message)]

    def require_open(self, *, by_owner: bool = False) -> None:
        policy.require(self.sender, Ability.CARRY_OWNERS_WORDS if by_owner else Ability.SPEAK)
        project_policy.require_member(self.circle, self.sender)

    def show(self, message: Message) -> None:
        if message.kind == Message.Kind.TASK:
            self._show_task(Task.objects.get(text=message))
        elif message.kind == Message.Kind.COMMENT:
            self._show_comment(Task.objects.get(public_id=message.about), message)
        self.circle.save()

    def _show_task(self, task: Task) -> None:
        """While its text was held, what it was to get may have become impossible. The lead's buckets then show it."""
        circle, wanted, is_whole = self.circle, task.wanted, True
        circle.project.last_number += 1
        task.number, task.wanted = circle.project.last_number, {}
        circle.log(task, TaskEvent.Kind.CREATED)
        for prerequisite in Task.objects.filter(pk__in=wanted["prerequisites"]).order_by("number"):
            try:
                graph.attach(circle, task, prerequisite)  # nothing waits for a new task, so there is no cycle
            except Refusal:
                is_whole = False
        if owner := circle.member(wanted["owner"]):
            with suppress(Refusal):
                assigning.assign(circle, task, Task.Part.OWNER, owner)
        if not is_whole:
            task.needs_repair = True
            task.save(update_fields=["needs_repair"])
            sentence = f"Your task {task.public_id} lacks a prerequisite that it was meant to have."
            circle.tell(task.owner_id, task, "prerequisite_cancelled", sentence)

    def _show_comment(self, task: Task, comment: Message) -> None:
        task.is_unclear = bool(comment.extract["asks"]) or comment.inert_text.rstrip().endswith("?")
        task.is_reviewed |= task.status == Task.Status.COMPLETED and task.reviewer_id == self.sender.pk
        task.needs_repair, task.changed_at = False, timezone.now()
        task.save()
        if comment.by_owner:
            self.circle.tell(self.sender.pk, task, "commented", f"Your owner commented on task {task.public_id}.")
        if not policy.must_ask_recipient(comment):  # a risky one arrives in the inbox itself, if it is released
            sentence = f"{self.sender.handle} commented on task {task.public_id}. Read it there."
            for line in self.lines:
                if line.recipient.pk in (task.owner_id, task.reviewer_id):
                    self.circle.tell(line.recipient.pk, task, "commented", sentence)
