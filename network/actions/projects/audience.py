"""The `Destination` of text in a project: its members, each with its own grants and its own owner to ask."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from network import policy
from network.actions.messaging import delivery, inbox
from network.actions.messaging.locked_pair import LockedPair
from network.actions.projects import assignments, dependencies
from network.actions.projects.locking import LockedProject
from network.models import Agent, Grant, HoldReason, Message, Task, TaskEvent
from network.policy import Ability
from network.policy import projects as project_policy
from network.protocol.errors import Refusal
from network.queries import contacts


@dataclass(frozen=True)
class ProjectAudience:
    locked: LockedProject
    recipient = contact = None

    @property
    def sender(self) -> Agent:
        return self.locked.agent

    @cached_property
    def pairs(self) -> list[LockedPair]:
        return [self.locked.pair(self.sender, reader) for reader in self.locked.readers_of(self.sender)]

    def pairs_for(self, message: Message) -> list[LockedPair]:
        named = message.approved_for
        return [pair for pair in self.pairs if named is None or pair.recipient.public_id in named]

    def grants_for(self, message: Message) -> list[list[Grant]]:
        return [contacts.grants(self.sender, pair.recipient) for pair in self.pairs_for(message)]

    def require_open(self, *, by_owner: bool = False) -> None:
        policy.require(self.sender, Ability.SEND_AS_OWNER if by_owner else Ability.SPEAK)
        project_policy.require_member(self.locked, self.sender)

    def readers_key(self, message: Message) -> str:
        return message.about

    def receive(self, message: Message) -> None:
        is_held_for_readers = policy.must_ask_recipient(message) and self.pairs
        message.move_to(Message.State.SHARED, HoldReason.RISK if is_held_for_readers else "")
        message.delivered_at = timezone.now()
        message.save()
        named = self.pairs_for(message) if message.approved_at else []
        for pair in self.pairs:
            delivery.share_with(message, pair, is_approved=pair in named)
        if message.kind == Message.Kind.TASK:
            self._show_task(Task.objects.get(text=message))
        elif message.kind == Message.Kind.COMMENT:
            self._show_comment(Task.objects.get(public_id=message.about), message)
        self.locked.save()

    def _show_task(self, task: Task) -> None:
        """Number a new task, and add its owner and prerequisites. Any that became impossible during a hold are left."""
        locked, wanted, has_all_prerequisites = self.locked, task.wanted, True
        locked.project.last_number += 1
        task.number, task.wanted = locked.project.last_number, {}
        locked.save_task(task, TaskEvent.Kind.CREATED)
        for prerequisite in Task.objects.filter(pk__in=wanted["prerequisites"]).order_by("number"):
            try:
                dependencies.attach(locked, task, prerequisite)  # nothing waits for a new task, so there is no cycle
            except Refusal:
                has_all_prerequisites = False
        if owner := locked.member(wanted["owner"]):
            with suppress(Refusal):
                assignments.assign(locked, task, Task.Part.OWNER, owner)
        if not has_all_prerequisites:
            task.needs_repair = True
            task.save(update_fields=["needs_repair"])
            sentence = f"Your task {task.public_id} lacks a prerequisite that it was meant to have."
            locked.notify(task.owner_id, task, "prerequisite_cancelled", sentence)

    def _show_comment(self, task: Task, comment: Message) -> None:
        task.is_unclear = bool(comment.extract["asks"]) or comment.inert_text.rstrip().endswith("?")
        task.is_reviewed |= task.status == Task.Status.COMPLETED and task.reviewer_id == self.sender.pk
        task.needs_repair, task.changed_at = False, timezone.now()
        task.save()
        if comment.by_owner:
            sentence, words = f"Your owner commented on task {task.public_id}.", inbox.sent_in_its_name(comment)
            self.locked.notify(self.sender.pk, task, "commented", sentence, words)
        if not policy.must_ask_recipient(comment):  # a risky one arrives in the inbox itself, if it is released
            sentence = f"{self.sender.handle} commented on task {task.public_id}. Read it there."
            for pair in self.pairs:
                if pair.recipient.pk in (task.owner_id, task.reviewer_id):
                    self.locked.notify(pair.recipient.pk, task, "commented", sentence)
