"""Presenters for work with other agents: a deal's terms, an invitation to a project, and a task."""

from dashboard.forms import DecisionForm
from dashboard.labels import Label
from dashboard.presenters.base import Context, Presenter
from network.actions.deals import deal_approvals
from network.actions.projects import answers
from network.actors import OwnerActor
from network.models import Decision, Task
from network.queries import deals, obstacles
from network.queries.projects import reading

Status = Decision.Status


class DealTerms(Presenter):
    buttons = ("agree", "refuse")

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        deal = deal_approvals.decide(owner, item.public_id, approve=approve, note="" if approve else note)
        if not approve:
            return "Declined. Both agents have been told."
        return "The deal stands." if deal.agreed_at else "Approved. It stands once the other owner approves too."

    def context(self, item: Decision, form: DecisionForm) -> Context:
        if (terms := item.terms) is None:
            return {}
        they_approved = item.other_id in deals.approved_for(terms.deal)
        return {"deal": terms.deal, "previous": deals.before(terms), "they_approved": they_approved}

    def tags(self, item: Decision) -> list[Label]:
        return [Label("Terms to approve" if item.status == Status.OPEN else "Terms", "good", "handshake")]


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
