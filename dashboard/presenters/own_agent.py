"""Presenters for what an agent asks of its owner for itself: answers, its card, skills and its wallet."""

import re

from dashboard import diffs, hold_reasons, labels
from dashboard.forms import DecisionForm
from dashboard.labels import Label
from dashboard.presenters.base import Context, Presenter
from network.actions.agents import cards
from network.actions.decisions import questions, rule_hits
from network.actions.learning import skill_editing
from network.actions.wallet import wallet_approvals
from network.actors import OwnerActor
from network.models import Decision, Grant, SkillProposal
from network.queries import contacts, learning, obstacles

Kind, Status = Decision.Kind, Decision.Status

_ANSWERED = "Your agent will find the answer in its inbox."
_ABOUT_A_DETAIL = re.compile(r"mail|phone|number|address|name|profile|linkedin|bank|iban|birth|detail", re.IGNORECASE)


class Question(Presenter):
    buttons = ("yes", "no")

    def press(self, owner: OwnerActor, item: Decision, form: DecisionForm) -> str:
        do, note, kinds = (form.cleaned_data[name] for name in ("do", "note", "kinds"))
        if do == "answer":
            questions.answer_in_words(owner, item.public_id, note, kinds)
        elif do == "yes":
            questions.answer(owner, item.public_id, approve=True, note=note, allow=kinds)
        else:
            return super().press(owner, item, form)
        allowed = labels.kinds_of({"kind": kind} for kind in kinds)
        return f"{_ANSWERED} Allowed for {item.other.handle}: any {allowed}." if kinds and item.other else _ANSWERED

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        questions.answer(owner, item.public_id, approve=approve, note=note)
        return _ANSWERED

    def context(self, item: Decision, form: DecisionForm) -> Context:
        if item.reveal_kind:
            return {}
        contact = item.other if item.other and not item.other.deleted_at else None
        granted = [grant.kind for grant in contacts.grants(item.agent, contact) if not grant.value] if contact else []
        return {
            "is_open": questions.is_open(item),
            "granted": granted,
            "kinds": Grant.Kind.choices if contact else [],
            "mentions_a_detail": bool(_ABOUT_A_DETAIL.search(f"{item.what} {item.why}")),
        }

    def tags(self, item: Decision) -> list[Label]:
        return [Label("Asks to share" if item.reveal_kind else "Question", "accent", "circle-question-mark")]

    def outcome(self, item: Decision) -> Label:
        outcomes = {
            Status.REPORTED: Label("Reported by the agent", "waiting"),
            Status.ANSWERED: Label("Answered", "good"),
        }
        return outcomes.get(Status(item.status)) or super().outcome(item)


class HeldCard(Presenter):
    buttons, outcomes = ("publish", "decline"), ("Approved", "Declined")

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        if cards.answer(owner, item.public_id, approve=approve, note=note).is_published:
            return "Published."
        return "Approved, but not published yet. The card's page says why." if approve else "It stays a draft."

    def context(self, item: Decision, form: DecisionForm) -> Context:
        text = item.agent.card.unapproved_text if item.is_answerable else item.why
        return {"reasons": hold_reasons.of_text(item, text), "obstacle": obstacles.why_not_publishable(item.agent)}

    def tags(self, item: Decision) -> list[Label]:
        return [Label("Card", "accent", "circle-user"), *map(hold_reasons.tag, item.reasons)]


class RuleHit(Presenter):
    """The text has gone already, so the pane has only a button to say that it was seen."""

    buttons, outcomes = ("", "dismiss"), ("", "Seen")

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        rule_hits.dismiss(owner, item.public_id)
        return "Dismissed."

    def context(self, item: Decision, form: DecisionForm) -> Context:
        return {"reasons": hold_reasons.of_text(item, item.why)}

    def tags(self, item: Decision) -> list[Label]:
        return list(map(hold_reasons.tag, item.reasons))


class SkillChange(Presenter):
    tag, buttons = Label("Skill", "accent", "book-open"), ("adopt", "keep")

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        skill_editing.answer(owner, item.public_id, approve=approve, note=note)
        return "Your agent follows the new text from now on." if approve else "Declined. Nothing changed."

    def context(self, item: Decision, form: DecisionForm) -> Context:
        if (proposal := SkillProposal.objects.filter(decision=item).first()) is None:
            return {}
        before = learning.text_at(proposal.skill, proposal.base_version)
        return {"proposal": proposal, "diff": diffs.lines(before, proposal.text)}

    def outcome(self, item: Decision) -> Label:
        return Label("Out of date") if item.status == Status.SUPERSEDED else super().outcome(item)


class Payment(Presenter):
    tag, buttons = Label("Payment", "waiting", "wallet"), ("pay", "withhold")

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        wallet_approvals.answer(owner, item.public_id, Kind.PAYMENT, approve=approve, note=note)
        return "Approved. Your agent can make this one payment within a day." if approve else "Nothing was paid."

    def context(self, item: Decision, form: DecisionForm) -> Context:
        return {"payment": item.payment, "obstacle": obstacles.why_unpayable(item.payment)}


class NewWallet(Presenter):
    tag, buttons = Label("New wallet", "waiting", "wallet"), ("rebind", "stay")

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        wallet_approvals.answer(owner, item.public_id, Kind.WALLET, approve=approve, note=note)
        return "Contacts now see the new address." if approve else "Declined. The address stays as it was."
