from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from network.actions.deals import deal_approvals
from network.actions.decisions import questions
from network.actions.learning import skill_editing
from network.actions.messaging import conversations, holds
from network.actions.projects import answers as projects
from network.actions.wallet import wallet_approvals as wallet
from network.actors import OwnerActor
from network.models import Decision
from network.policy import AlreadyDecided, Permission
from network.protocol import texts
from network.queries import decisions

Kind = Decision.Kind


def decline(owner: OwnerActor, decision_ids: Iterable[str], note: str = "") -> int:
    """Says no to each item in its own way, and returns how many were still open. There is no bulk yes."""
    note = texts.owner_note(note)
    ways: dict[str, Callable[[OwnerActor, str], object]] = {
        Kind.OUTGOING: partial(holds.decline, note=note),
        Kind.INCOMING: holds.discard,
        Kind.QUESTION: partial(questions.answer, approve=False, note=note),
        Kind.DEAL: partial(deal_approvals.decide, approve=False, note=note),
        Kind.REPLY: conversations.dismiss_reply,
        Kind.INVITATION: partial(projects.answer_invitation, accept=False, note=note),
        Kind.ASSIGNMENT: partial(projects.answer_assignment, accept=False, note=note),
        Kind.SKILL: partial(skill_editing.answer, approve=False, note=note),
        Kind.PAYMENT: partial(wallet.answer, kind=Kind.PAYMENT, approve=False, note=note),
        Kind.WALLET: partial(wallet.answer, kind=Kind.WALLET, approve=False, note=note),
    }
    declined = 0
    for item in [decisions.get(owner, decision_id, Permission.DECIDE) for decision_id in decision_ids]:
        with suppress(AlreadyDecided):
            ways[item.kind](owner, item.public_id)
            declined += 1
    return declined
