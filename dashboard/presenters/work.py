"""Presenters for work with other agents: an invitation to a project, and a task."""

from dashboard.forms import DecisionForm
from dashboard.labels import Label
from dashboard.presenters.base import Context, Presenter
from network.actions.projects import answers
from network.actors import OwnerActor
from network.models import Decision, Task
from network.queries import obstacles
from network.queries.projects import reading


class ProjectWork(Presenter):
    def context(self, item: Decision, form: DecisionForm) -> Context:
        context: Context = {"obstacle": obstacles.why_not_acceptable(item)}
        for reader in reading.in_each(item.agent, [item.project] if item.project else [], is_person=True):
            roster = reader.roster
            context |= {"name": reader.name, "membership": roster.memberships[item.agent.pk], "members": roster.members}
            if item.task_id and item.agent in roster.members:
                context["shown"] = reader.tasks(Task.objects.filter(pk=item.task_id))[0]
        return context


class Invitation(ProjectWork):
    tag = Label("Invitation", "accent", "square-kanban")
    buttons, outcomes = ("join", "stay_out"), ("Joined", "Declined")

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        answers.answer_invitation(owner, item.public_id, accept=approve, note=note)
        return "Your agent is a member now." if approve else "Declined. The lead has been told."


class Assignment(ProjectWork):
    tag = Label("Task", "waiting", "list-checks")
    buttons, outcomes = ("take", "pass"), ("Accepted", "Declined")

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        answers.answer_assignment(owner, item.public_id, accept=approve, note=note)
        return f"{'Accepted' if approve else 'Declined'}. Your agent has been told."
