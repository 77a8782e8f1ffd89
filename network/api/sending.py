"""The short wait for the language model that every route which submits text shares."""

from pydantic import BaseModel

from network.actions.messaging import receipts
from network.api.request import AgentRequest, Wait
from network.models import HoldReason
from network.protocol.replies import Receipt
from network.queries import llm_review
from network.realtime import notify


def once_checked(request: AgentRequest, receipt: Receipt) -> BaseModel:
    """Return the receipt, after a short wait for the language model, so that most sends learn their outcome."""
    if receipt.reason != HoldReason.SCREENING:
        return receipt

    def poll() -> tuple[BaseModel, bool]:
        later, is_final = receipts.current(request.auth, receipt.message_id or "")
        return receipt.model_copy(update=dict(later)), is_final

    return request.answer_when_ready(Wait(notify.inbox_group(request.auth.agent.pk), llm_review.PATIENCE_SECONDS, poll))
