"""What the pane of Needs you shows for each kind of item."""

from dashboard import diffs, highlight, labels
from dashboard.forms import DecisionForm
from network.models import Decision, Grant, Message, SkillProposal, Task
from network.protocol.fields import tidy
from network.queries import deals, decisions, learning, messages, network_rules, obstacles
from network.queries.projects import reading, rosters

Kind = Decision.Kind
Context = dict[str, object]

EARLIER_MESSAGES = 2
QUEUED_SHOWN = 10


def of(item: Decision, form: DecisionForm) -> Context:
    if item.message:
        return _hold(item, form)
    if item.terms:
        deal = item.terms.deal
        they_approved = item.other_id in deals.approved_for(deal)
        return {"deal": deal, "previous": deals.before(item.terms), "they_approved": they_approved}
    if item.kind == Kind.PAYMENT:
        return {"payment": item.payment, "obstacle": obstacles.why_unpayable(item.payment)}
    if item.project:
        return _work(item)
    if proposal := SkillProposal.objects.filter(decision=item).first() if item.kind == Kind.SKILL else None:
        old = learning.text_at(proposal.skill, proposal.base_version)
        return {"proposal": proposal, "diff": diffs.lines(old, proposal.text)}
    if item.kind == Kind.REPLY and item.thread:
        return {"earlier": messages.conversation(item.agent, item.thread)[:EARLIER_MESSAGES][::-1]}
    return {}


def _hold(hold: Decision, form: DecisionForm) -> Context:
    message, behind = hold.held_message, decisions.queued_behind(hold)
    sides = (hold.agent, hold.other)
    message.sender, message.recipient = sides if hold.kind == Kind.OUTGOING else sides[::-1]
    text = tidy(form.data.get("text", "")) if form.is_bound else highlight.without_hidden(message.text)
    named = rosters.roster(message.project).readers_of(hold.agent) if message.project else []
    return {
        "message": message,
        "text": text,
        "marked_text": highlight.mark_reasons(text, hold),
        "had_hidden": highlight.without_hidden(message.text) != message.text,
        "reasons": labels.reasons(hold),
        "grantable": [
            detail for detail in message.details if detail["kind"] in Grant.Kind.values and not message.is_for_forum
        ],
        "obstacle": obstacles.why_undeliverable(message, by_owner=message.by_owner),
        "earlier": messages.leading_up_to(message, EARLIER_MESSAGES) if message.thread_id else [],
        "behind": behind[:QUEUED_SHOWN],
        "behind_count": behind.count(),
        "last_behind": behind.last(),
        "named": named,
        "readers": [agent.handle for agent in ([hold.other] if hold.other else named)] or _public(message),
    }


def _public(message: Message) -> list[str]:
    if not message.is_for_forum:
        return []
    return ["anyone on the web" if network_rules.current().forum_is_open else "everyone on this network"]


def _work(item: Decision) -> Context:
    """An agent that has no seat there any more reads nothing of the project."""
    context: Context = {"obstacle": obstacles.why_not_acceptable(item)}
    for reader in reading.in_each(item.agent, [item.project] if item.project else [], is_person=True):
        roster = reader.roster
        context |= {"name": reader.name, "seat": roster.seats[item.agent.pk], "members": roster.members}
        if item.task_id and item.agent in roster.members:
            context["shown"] = reader.tasks(Task.objects.filter(pk=item.task_id))[0]
    return context
