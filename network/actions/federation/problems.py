"""Telling owners what has gone wrong across a link, with one item in Needs you for each contact and sentence."""

from network import events
from network.actions.decisions import lifecycle
from network.actors import OwnerActor
from network.models import Action, Agent, Decision

KIND = Decision.Kind.LINK_PROBLEM


def tell_owner(agent: Agent, sentence: str, other: Agent | None = None) -> None:
    """Open an item for a locked agent's owner, unless one that says the same is open."""
    item = {"agent": agent, "other": other, "kind": KIND, "what": sentence}
    if not (agent.deleted_at or Decision.objects.filter(status=Decision.Status.OPEN, **item).exists()):
        lifecycle.open_item(Decision(**item))


def dismiss(owner: OwnerActor, decision_id: str) -> None:
    with lifecycle.answering(owner, decision_id, KIND, lifecycle.lock_pair, approve=False) as answer:
        events.record(answer.item.agent, Action.LINK_PROBLEM_SEEN, by=owner, about=answer.item.public_id)
