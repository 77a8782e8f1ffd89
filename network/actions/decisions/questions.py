"""Questions: an agent asks, and only the answer of its owner or an approver counts."""

import re
from collections.abc import Collection
from contextlib import AbstractContextManager

from network import events, limits, policy
from network.actions import budgets
from network.actions.agents import grants
from network.actions.decisions import lifecycle
from network.actions.hosted import scheduling
from network.actions.messaging import inbox
from network.actions.messaging.locked_pair import LockedPair
from network.actors import AgentActor, OwnerActor
from network.db.transactions import lock, write
from network.digests import digest
from network.models import Action, Agent, Decision, Grant
from network.policy import CannotDecide, Permission
from network.protocol import texts
from network.protocol.errors import InvalidInput
from network.protocol.fields import HANDLE_OR_ADDRESS
from network.protocol.replies import Outcome
from network.protocol.requests import NewQuestion, Resolution
from network.queries import agents, contacts, decisions, messages
from network.queries.lookup import one

_OPEN_QUESTION = re.compile(
    r"(?:^|[.:!?,;—] )(?:what|which|when|where|who|whom|whose|why|how)\b[^.!?]*(?:\?|$)|\bor\b(?! not\b)[^.!?]*\?",
    re.IGNORECASE,
)


def is_open(question: Decision) -> bool:
    """Return True if yes or no would not answer the question: "Which day suits you?" or "Tuesday or Thursday?"."""
    return not question.reveal_kind and bool(_OPEN_QUESTION.search(question.what))


def ask(actor: AgentActor, request: NewQuestion, *, about: Agent | None = None) -> Decision:
    """Put a question in Needs you. `about` is the other agent that it concerns, if the caller knows that."""
    agent = actor.agent
    texts.refuse_secrets({"what": request.what, "why": request.why})
    question = Decision(agent=agent, kind=Decision.Kind.QUESTION, what=request.what, why=request.why or "")
    question.is_hosted = actor.is_hosted
    if request.thread_id:
        question.thread = messages.thread(agent, request.thread_id)
    if request.reveal:
        question.other = agents.counterpart(agent, request.reveal.handle, "reveal.handle")
        question.reveal_kind = request.reveal.kind
    else:
        question.other = about or _contact_concerned(agent, question)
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


def answer(owner: OwnerActor, question_id: str, *, approve: bool, note: str = "", allow: Collection[str] = ()) -> None:
    """Answer yes or no. A yes to a request to share a kind of detail makes that grant, and `allow` names more kinds."""
    with _answering(owner, question_id, approve=approve, note=note) as given:
        question = given.item
        said = (
            "dismissed your question" if is_open(question) and not approve else f"answered {'yes' if approve else 'no'}"
        )
        sentence = f"{given.who} {said}."
        if granted := _grant(owner, given, {question.reveal_kind, *allow} if approve else ()):
            sentence = granted if question.reveal_kind else f"{sentence} {granted}"
        action = Action.QUESTION_APPROVED if approve else Action.QUESTION_DECLINED
        _tell_agent(owner, question, action, "approved" if approve else "declined", sentence)


def answer_in_words(owner: OwnerActor, question_id: str, text: str, allow: Collection[str] = ()) -> None:
    """Answer an open question, such as "Tuesday or Thursday?"."""
    with _answering(owner, question_id, approve=True, note=text) as given:
        question = given.item
        if not question.note:
            raise InvalidInput("note", "write an answer first")
        if question.reveal_kind:
            raise CannotDecide("This asks for a grant, so approve it or decline it.")
        question.close(Decision.Status.ANSWERED, by=owner.user, note=question.note)
        sentence = f"{given.who} answered your question. {_grant(owner, given, allow)}".strip()
        _tell_agent(owner, question, Action.QUESTION_ANSWERED, "answered", sentence)


def _answering(
    owner: OwnerActor, question_id: str, *, approve: bool, note: str = ""
) -> AbstractContextManager[lifecycle.Answer[LockedPair]]:
    return lifecycle.answering(
        owner, question_id, Decision.Kind.QUESTION, lifecycle.lock_pair, approve=approve, note=note
    )


def _grant(owner: OwnerActor, given: lifecycle.Answer[LockedPair], wanted: Collection[str]) -> str:
    """Grant these kinds for the contact that the question is about, and return a sentence that says so."""
    (agent, contact), kinds = given.locked.agents, [kind for kind in Grant.Kind.values if kind in wanted]
    if not kinds or given.item.other is None:
        return ""
    policy.require_permission(given.role, Permission.OWN)
    if contact.deleted_at:
        raise CannotDecide(f"{contact.handle} has left the network, so there is nobody to allow it for.")
    for kind in kinds:
        grants.allow(owner, agent, contact, kind)
    return f"Your owner granted {', '.join(kinds)} for {contact.handle}."


def _tell_agent(owner: OwnerActor, question: Decision, action: Action, outcome: Outcome, sentence: str) -> None:
    """Record the answer, close the question's duplicates, and send a notice about each."""
    events.record(question.agent, action, by=owner, about=question.public_id)
    duplicates = list(decisions.duplicates_of(question))
    for duplicate in duplicates:
        duplicate.agent = question.agent
        duplicate.close(Decision.Status.MERGED, by=owner.user, note=question.note)
    for asked in (question, *duplicates):
        words = inbox.OwnerWords(owner.user, "answer", question.note or sentence)
        notice = inbox.notify_of(asked, outcome, sentence, words)
        is_dismissed = outcome == "declined" and is_open(question) and not question.note
        if asked.is_hosted and asked.other and not is_dismissed:
            scheduling.pass_on(notice, asked.other, f"You asked: {asked.what}\n{sentence} {question.note}".strip())


def _contact_concerned(agent: Agent, question: Decision) -> Agent | None:
    """Return the other agent of the question's thread, or else the one contact whose handle the question has in it."""
    if question.thread:
        return question.thread.other_than(agent)
    words = set(HANDLE_OR_ADDRESS.findall(f"{question.what} {question.why}".lower()))
    named = list(contacts.known_to(agent).filter(other__handle__in=words)[:2])
    return named[0].other if len(named) == 1 else None
