"""How Needs you shows each kind of decision, and what its buttons do. `PRESENTERS` has one entry for each kind.

The pane of an item is the template `needs_you/<kind>.html`.
"""

from typing import Any, ClassVar

from django.core.exceptions import BadRequest

from dashboard import diffs, highlight, labels
from dashboard.forms import DecisionForm
from dashboard.labels import Label
from network.actions.deals import deal_approvals
from network.actions.decisions import questions
from network.actions.learning import skill_editing
from network.actions.messaging import conversations, holds
from network.actions.projects import answers
from network.actions.wallet import wallet_approvals
from network.actors import OwnerActor
from network.models import Decision, Grant, HoldReason, Message, SkillProposal, Task
from network.protocol.fields import tidy
from network.queries import deals, decisions, learning, messages, network_rules, obstacles
from network.queries.projects import reading, rosters

Kind, Status = Decision.Kind, Decision.Status
Context = dict[str, Any]

EARLIER_MESSAGES = 2
QUEUED_SHOWN = 10


class Presenter:
    """How Needs you shows one kind of decision. A subclass sets the attributes below, and implements `answer`."""

    tag: ClassVar[Label]  # why the item is in the list
    buttons: ClassVar[tuple[str, str]]  # the values of the button that approves, and of the one that declines
    outcomes: ClassVar[tuple[str, str]] = ("Approved", "Declined")

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        """Carry out a yes or a no, and return the sentence that the page then shows."""
        raise NotImplementedError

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


class HeldMessage(Presenter):
    def context(self, item: Decision, form: DecisionForm) -> Context:
        message, behind = item.held_message, decisions.queued_behind(item)
        sides = (item.agent, item.other)
        message.sender, message.recipient = sides if item.kind == Kind.OUTGOING else sides[::-1]
        text = tidy(form.data.get("text", "")) if form.is_bound else highlight.without_hidden(message.text)
        named = rosters.roster(message.project).readers_of(item.agent) if message.project else []
        readers = [agent.handle for agent in ([item.other] if item.other else named)]
        if message.is_for_forum:
            readers = ["anyone on the web" if network_rules.current().forum_is_open else "everyone on this network"]
        return {
            "message": message,
            "text": text,
            "marked_text": highlight.mark_reasons(text, item),
            "had_hidden": highlight.without_hidden(message.text) != message.text,
            "reasons": labels.reasons(item),
            "grantable": [
                one for one in message.details if one["kind"] in Grant.Kind.values and not message.is_for_forum
            ],
            "obstacle": obstacles.why_undeliverable(message, by_owner=message.by_owner),
            "earlier": messages.leading_up_to(message, EARLIER_MESSAGES) if message.thread_id else [],
            "behind": behind[:QUEUED_SHOWN],
            "behind_count": behind.count(),
            "last_behind": behind.last(),
            "named": named,
            "readers": readers,
        }

    def tags(self, item: Decision) -> list[Label]:
        return [self._tag(reason, item) for reason in item.reasons]

    def _tag(self, reason: str, hold: Decision) -> Label:
        if reason == HoldReason.DEAL and hold.held_message.is_for_forum:
            return Label("Forum post", "waiting", "messages-square")
        tag = labels.hold_reason(reason)
        return Label(f"{tag.text} taken out") if labels.was_edited_out(reason, hold) else tag


class Outgoing(HeldMessage):
    buttons = ("send", "decline")

    def press(self, owner: OwnerActor, item: Decision, form: DecisionForm) -> str:
        match form.cleaned_data["do"]:
            case "send":
                return self._send(owner, item, form)
            case "decline_loop":
                holds.decline_loop(owner, item.public_id, form.cleaned_data["last"], form.cleaned_data["note"])
                return "Declined, with the messages behind it."
        return super().press(owner, item, form)

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        if approve:
            raise BadRequest  # sending needs the text that the person saw, so only `press` can do it
        holds.decline(owner, item.public_id, note)
        return "Declined. The text has been erased."

    def _send(self, owner: OwnerActor, item: Decision, form: DecisionForm) -> str:
        allowance = form.allowance()
        text, readers = form.cleaned_data["text"], form.cleaned_data["readers"]
        granted = holds.approve(owner, item.public_id, text, allowance, readers)
        if decisions.get(owner, item.public_id).held_message.state == Message.State.WITH_MODERATORS:
            return "Approved. It reads as risky, so a moderator must let it through."
        if allowance is None:
            return "Sent."
        if not granted:
            return "Sent. Nothing was allowed for later, since no value that the page named was in it."
        if allowance.only_these_values:
            return f"Sent, and allowed for later: {'; '.join(detail['value'] for detail in granted)}."
        return f"Sent, and allowed for later: any {labels.kinds_of(granted)}."

    def outcome(self, item: Decision) -> Label:
        if item.status != Status.APPROVED:
            return super().outcome(item)
        if item.held_message.state == Message.State.WITH_MODERATORS:
            return Label("Approved, and waits for a moderator", "waiting")
        return Label("Edited and sent" if item.held_message.is_edited else "Sent", "good")


class Incoming(HeldMessage):
    buttons, outcomes = ("release", "discard"), ("Released", "Discarded")

    def press(self, owner: OwnerActor, item: Decision, form: DecisionForm) -> str:
        if form.cleaned_data["do"] != "block":
            return super().press(owner, item, form)
        holds.discard(owner, item.public_id, block_and_report=True)
        return "Discarded, blocked and reported."

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        if not approve:
            holds.discard(owner, item.public_id)
            return "Discarded. Your agent never sees it."
        is_delivered = holds.release(owner, item.public_id)
        return "Released." if is_delivered else "Released. It now needs its sender's owner before it can arrive."


class Question(Presenter):
    buttons = ("yes", "no")

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        questions.answer(owner, item.public_id, approve=approve, note=note)
        return "Your agent will find the answer in its inbox."

    def tags(self, item: Decision) -> list[Label]:
        return [Label("Asks to share" if item.reveal_kind else "Question", "accent", "circle-question-mark")]

    def outcome(self, item: Decision) -> Label:
        return Label("Reported by the agent", "waiting") if item.status == Status.REPORTED else super().outcome(item)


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


class Reply(Presenter):
    """Writing in the conversation is the yes, so the pane has only a button for the no."""

    tag = Label("Reply for you", "accent", "message-square")
    buttons, outcomes = ("", "dismiss"), ("Handled", "Dismissed")

    def answer(self, owner: OwnerActor, item: Decision, *, approve: bool, note: str) -> str:
        conversations.dismiss_reply(owner, item.public_id)
        return "Dismissed. The conversation is still yours."

    def context(self, item: Decision, form: DecisionForm) -> Context:
        return {"earlier": item.thread and messages.conversation(item.agent, item.thread)[:EARLIER_MESSAGES][::-1]}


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


PRESENTERS: dict[str, Presenter] = {
    Kind.OUTGOING: Outgoing(),
    Kind.INCOMING: Incoming(),
    Kind.QUESTION: Question(),
    Kind.DEAL: DealTerms(),
    Kind.REPLY: Reply(),
    Kind.INVITATION: Invitation(),
    Kind.ASSIGNMENT: Assignment(),
    Kind.SKILL: SkillChange(),
    Kind.PAYMENT: Payment(),
    Kind.WALLET: NewWallet(),
}
