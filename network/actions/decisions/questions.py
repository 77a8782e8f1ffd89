"""Questions: an agent asks, and only the answer of its owner or an approver counts."""

from network import events, limits
from network.actions import budgets
from network.actions.agents import grants
from network.actions.decisions import lifecycle
from network.actions.messaging import inbox
from network.actors import AgentActor, OwnerActor
from network.db.transactions import lock, write
from network.digests import digest
from network.models import Action, Decision
from network.policy import CannotDecide
from network.protocol import texts
from network.protocol.requests import NewQuestion, Resolution
from network.queries import agents, decisions, messages
from network.queries.lookup import one


def ask(actor: AgentActor, request: NewQuestion) -> Decision:
    agent = actor.agent
    texts.refuse_secrets({"what": request.what, "why": request.why})
    question = Decision(agent=agent, kind=Decision.Kind.QUESTION, what=request.what, why=request.why or "")
    if request.thread_id:
        question.thread = messages.thread(agent, request.thread_id)
    if request.reveal:
        question.other = agents.counterpart(agent, request.reveal.handle, "reveal.handle")
        question.reveal_kind = request.reveal.kind
    # Two requests for one grant are the same question, however each is worded.
    wording = [] if request.reveal else [question.what, question.why, question.thread_id]
    question.group = digest(question.other_id, question.reveal_kind, *wording)
    with write():
        budgets.spend(limits.QUESTIONS, agent)
        lifecycle.open_item(question)
        events.record(agent, Action.QUESTION_ASKED, by=actor, about=question.public_id)
    return question


def report_settled(actor: AgentActor, question_id: str, resolution: Resolution) -> None:
    """Close a question that the agent says is settled. That grants nothing, and the owner can still answer."""
    texts.refuse_secrets({"note": resolution.note})
    with write():
        (agent,) = lock(actor.agent)
        question = one(decisions.questions(agent).filter(public_id=question_id))
        if question.status == Decision.Status.OPEN:
            question.reported_outcome, question.reported_note = resolution.decision, resolution.note or ""
            question.save(update_fields=["reported_outcome", "reported_note"])
            question.close(Decision.Status.REPORTED)
            events.record(agent, Action.QUESTION_REPORTED, by=actor, about=question.public_id)


def answer(owner: OwnerActor, question_id: str, *, approve: bool, note: str = "") -> None:
    """Answer a question and its duplicates. Approving a request to share a kind of detail makes that grant."""
    with lifecycle.answering(
        owner, question_id, Decision.Kind.QUESTION, lifecycle.lock_pair, approve=approve, note=note
    ) as given:
        question, (agent, contact) = given.item, given.locked.agents
        sentence = f"{given.who} answered {'yes' if approve else 'no'}."
        if approve and question.reveal_kind:
            if contact.deleted_at:
                raise CannotDecide(f"{contact.handle} has left the network, so there is nobody to allow it for.")
            grants.allow(owner, agent, contact, question.reveal_kind)
            sentence = f"Your owner granted {question.reveal_kind} for {contact.handle}."
        action = Action.QUESTION_APPROVED if approve else Action.QUESTION_DECLINED
        events.record(agent, action, by=owner, about=question.public_id)
        duplicates = list(decisions.duplicates_of(question))
        for duplicate in duplicates:
            duplicate.agent = agent
            duplicate.close(Decision.Status.MERGED, by=owner.user, note=question.note)
        for asked in (question, *duplicates):
            inbox.notify_of(asked, "approved" if approve else "declined", sentence)
