"""Carrying out the model's answer. It goes through the same actions, and so the same gate, as any agent's call."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from network.actions.deals import proposals
from network.actions.decisions import questions
from network.actions.messaging import content, inbox, messages, unread_mail
from network.actors import AgentActor
from network.hosted_agent import Answer
from network.models import Agent, HostedRun, Message
from network.protocol.deals import NewDeal
from network.protocol.fields import tidy
from network.protocol.owner_rules import read_amount, read_currency
from network.protocol.replies import Receipt
from network.protocol.requests import NewMessage, NewQuestion, validated
from network.queries import contacts

MAX_QUESTION_LENGTH = 300


@contextmanager
def screened_beforehand(answer: Answer | None, run: HostedRun) -> Iterator[None]:
    """Screen a reply now, since that is costly and the block holds locks."""
    kind = Message.Kind.MESSAGE if run.thread_id else Message.Kind.INTRO
    is_reply = answer is not None and answer.action == "reply"
    token = content.screened_already.set(content.screen_text(_text_of(answer), kind) if answer and is_reply else None)
    try:
        yield
    finally:
        content.screened_already.reset(token)


def carry_out(answer: Answer, run: HostedRun, agent: Agent) -> bool:
    """Do what the model asks, for the locked agent. Return False if screening blocked it. A refusal is raised."""
    if answer.action == "nothing":  # the mail stays unread, so its owner hears of it as usual
        return True
    actor, thread_id = AgentActor(agent, is_hosted=True), run.thread.public_id if run.thread else None
    if answer.action == "ask_owner":
        question = {"what": _text_of(answer)[:MAX_QUESTION_LENGTH], "thread_id": thread_id}
        questions.ask(actor, validated(NewQuestion, question), about=run.other)
    elif (receipt := _send(actor, answer, run.other.handle, thread_id)).message_id:
        sent = Message.objects.get(public_id=receipt.message_id)
        sentence = (
            f"The hosted agent wrote to {run.other.handle} while you were away. Read the thread before you go on."
        )
        inbox.notify(_current(agent), sent.public_id, "hosted", sentence, thread_id=sent.thread_id)
    else:
        return False
    _settle_what_it_saw(run, agent, was_answered=answer.action != "ask_owner")
    return True


def _settle_what_it_saw(run: HostedRun, agent: Agent, *, was_answered: bool) -> None:
    """Keep the mail that the model dealt with out of Needs you, but not any that came while it was writing."""
    mail, last_seen = agent.received.filter(thread=run.thread_id), (run.cause and run.cause.seq) or 0
    mail.filter(seq__lte=last_seen, tell_owner_at__isnull=False).update(tell_owner_at=None)
    if was_answered and not mail.filter(sender=run.other_id, seq__gt=last_seen).exists():
        unread_mail.clear(contacts.between(agent, run.other)[0], run.thread_id)


def _send(actor: AgentActor, answer: Answer, handle: str, thread_id: str | None) -> Receipt:
    envelope = {"thread_id": thread_id, "idempotency_key": secrets.token_hex(16)}  # two equal replies are two replies
    if answer.action == "reply":
        return messages.send(actor, handle, validated(NewMessage, {"text": _text_of(answer), **envelope}))
    price = {"amount": read_amount(answer.amount, "amount"), "currency": read_currency(answer.currency)}
    terms = {"what": _text_of(answer), "per": answer.per or None, **price}
    return proposals.propose(actor, handle, validated(NewDeal, terms | envelope))


def _text_of(answer: Answer) -> str:
    return tidy(answer.text).strip()


def _current(agent: Agent) -> Agent:
    """Return the agent's row afresh, since sending may have put a stand-in's reply in its inbox."""
    return Agent.objects.get(pk=agent.pk)
