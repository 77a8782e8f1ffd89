"""Presenters for deals: terms to approve, and the other side's marks to confirm."""

from dashboard.forms import DecisionForm
from dashboard.labels import Label, who_is_told
from dashboard.presenters.base import Context, Presenter
from network import policy
from network.actions.deals import deal_approvals, marks, parties
from network.actors import OwnerActor
from network.models import Decision
from network.policy import Permission
from network.queries import deals

Status = Decision.Status


class DealTerms(Presenter):
    buttons = ("agree", "refuse")

    def press(self, owner: OwnerActor, item: Decision, form: DecisionForm) -> str:
        if form.cleaned_data["do"] != "agree":
            return super().press(owner, item, form)
        return self._approve(owner, item, form.given())

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        if approve:
            return self._approve(owner, item, parties.NOTHING)
        deal_approvals.decide(owner, item.public_id, approve=False, note=note)
        return f"Declined. {'The agreed terms still stand.' if _amends(item) else who_is_told(item.other)}"

    def _approve(self, owner: OwnerActor, item: Decision, given: parties.Given) -> str:
        if deal_approvals.decide(owner, item.public_id, approve=True, given=given):
            return "The amendment stands." if _amends(item) else "The deal stands."
        if item.terms and item.other and item.other_id in deals.approved_for(item.terms):
            return f"Approved. It stands once {item.other.host} confirms it."
        return "Approved. It stands once the other owner approves too."

    def context(self, item: Decision, form: DecisionForm) -> Context:
        if (terms := item.terms) is None:
            return {}
        if policy.has_permission(item.agent.role, Permission.OWN):
            form.start_from(deals.last_given(terms.deal, item.agent))
        return {
            "deal": terms.deal,
            "they_approved": item.other_id in deals.approved_for(terms),
            "may_trust": deals.may_come_to_trust(terms.deal, item.agent),
        }

    def tags(self, item: Decision) -> list[Label]:
        name = "Amendment" if _amends(item) else "Terms"
        return [Label(f"{name} to approve" if item.status == Status.OPEN else name, "good", "handshake")]


class Milestone(Presenter):
    tag = Label("Milestone", "accent", "list-checks")
    buttons, outcomes = ("confirm", "dispute"), ("Confirmed", "Disputed")

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        marks.answer(owner, item.public_id, confirm=approve, note=note)
        return f"{'Confirmed' if approve else 'Disputed'}. {who_is_told(item.other)}"

    def context(self, item: Decision, form: DecisionForm) -> Context:
        return {"mark": item.mark}


def _amends(item: Decision) -> bool:
    return bool(item.terms and item.terms.amends_id)
