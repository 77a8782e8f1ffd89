"""The interface between Needs you and each kind of decision."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from django.core.exceptions import BadRequest

from dashboard.forms import DecisionForm
from dashboard.labels import Label
from network.actors import OwnerActor
from network.models import Decision

Status = Decision.Status
Context = dict[str, Any]


class Presenter(ABC):
    """How Needs you shows one kind of decision. A subclass sets the attributes below, and implements `answer`."""

    tag: ClassVar[Label]  # why the item is in the list
    buttons: ClassVar[tuple[str, str]]  # the values of the button that approves, and of the one that declines
    outcomes: ClassVar[tuple[str, str]] = ("Approved", "Declined")

    @abstractmethod
    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        """Carry out a yes or a no, and return the sentence that the page then shows."""

    def press(self, owner: OwnerActor, item: Decision, form: DecisionForm) -> str:
        """Carry out the button that was pressed. A kind with more than a yes and a no overrides this."""
        if (button := form.cleaned_data["do"]) not in self.buttons:
            raise BadRequest
        return self.answer(owner, item, approve=button == self.buttons[0], note=form.cleaned_data["note"])

    def context(self, item: Decision, form: DecisionForm) -> Context:
        """Return what the kind's template needs beside the item."""
        return {}

    def tags(self, item: Decision) -> list[Label]:
        return [self.tag]

    def outcome(self, item: Decision) -> Label:
        if item.status == Status.APPROVED:
            return Label(self.outcomes[0], "good")
        return Label(self.outcomes[1] if item.status == Status.DECLINED else item.get_status_display().capitalize())
