from collections.abc import Iterable
from contextlib import suppress

from network.actions import approvals, conversations, holds, questions, skill_editing
from network.actions.projects import deciding
from network.actors import OwnerActor
from network.models import Decision
from network.policy import AlreadyDecided, Power
from network.protocol import texts
from network.queries import decisions


def decline(owner: OwnerActor, decision_ids: Iterable[str], note: str = "") -> int:
    """Says no to each item in its own way, and returns how many were still open. There is no bulk yes."""
    note = texts.owner_note(note)
    declined = 0
    for item in [decisions.get(owner, decision_id, Power.DECIDE) for decision_id in decision_ids]:
        with suppress(AlreadyDecided):
            match item.kind:
                case Decision.Kind.OUTGOING:
                    holds.decline(owner, item.public_id, note)
                case Decision.Kind.INCOMING:
                    holds.discard(owner, item.public_id)
                case Decision.Kind.QUESTION:
                    questions.answer(owner, item.public_id, approve=False, note=note)
                case Decision.Kind.DEAL:
                    approvals.decide(owner, item.public_id, approve=False, note=note)
                case Decision.Kind.REPLY:
                    conversations.dismiss_reply(owner, item.public_id)
                case Decision.Kind.INVITATION:
                    deciding.answer_invitation(owner, item.public_id, accept=False, note=note)
                case Decision.Kind.ASSIGNMENT:
                    deciding.answer_assignment(owner, item.public_id, accept=False, note=note)
                case Decision.Kind.SKILL:
                    skill_editing.answer(owner, item.public_id, approve=False, note=note)
            declined += 1
    return declined
