"""The presenter for what has gone wrong across a link."""

from dashboard.forms import DecisionForm
from dashboard.labels import Label
from dashboard.presenters.base import Context, Presenter
from network.actions.federation import problems
from network.actors import OwnerActor
from network.models import Decision
from network.queries import peers

MESSAGES_SHOWN = 20


class LinkProblem(Presenter):
    """There is nothing to decide, so the pane has only a button to say that it was seen."""

    tag = Label("Linked server", "waiting", "globe")
    buttons, outcomes = ("", "dismiss"), ("", "Seen")

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        problems.dismiss(owner, item.public_id)
        return "Dismissed."

    def context(self, item: Decision, form: DecisionForm) -> Context:
        if item.other is None:
            return {}
        failed = peers.failed_messages(item.agent, item.other)
        return {"failed": failed[:MESSAGES_SHOWN], "failed_count": failed.count()}
