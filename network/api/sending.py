from pydantic import BaseModel

from network import nudges
from network.actions import receipts
from network.api.request import AgentRequest, Wait
from network.models import HoldReason
from network.protocol.replies import Receipt
from network.queries import checks


def once_checked(request: AgentRequest, receipt: Receipt) -> BaseModel:
    """Gives the extraction model a few seconds, so that most sends are told their outcome."""
    if receipt.reason != HoldReason.SCREENING:
        return receipt

    def look() -> tuple[BaseModel, bool]:
        later, is_final = receipts.by_now(request.auth, receipt.message_id or "")
        return receipt.model_copy(update=dict(later)), is_final

    return request.answer_when_ready(Wait(nudges.inbox_group(request.auth.agent.pk), checks.PATIENCE_SECONDS, look))
