"""The tools of the group `deals`. No tool approves terms, confirms a mark or marks a payment: only owners can."""

from typing import Annotated

from pydantic import Field, WithJsonSchema

from network.protocol import fields
from network.protocol.calls import Json
from network.protocol.deals import Delivery, NewMilestones
from network.protocol.tools.base import Arguments, Handle, Id, Session, tool
from network.protocol.tools.core import RETRY_KEY, enveloped, sent

_AMOUNT = {"type": "string", "description": "A decimal, such as 1200.50"}
_MILESTONES = {  # written out, since some clients cannot follow a reference
    "type": "array",
    "maxItems": fields.MAX_MILESTONES,
    "items": {
        "type": "object",
        "properties": {
            "what": {"type": "string", "maxLength": fields.MAX_MILESTONE_LENGTH},
            "amount": _AMOUNT,
            "date": {"type": "string", "format": "date"},
        },
        "required": ["what", "amount"],
    },
}


class Terms(Arguments):
    what: fields.DealSubject = Field(description="Who does what for whom")
    amount: Annotated[fields.Amount, WithJsonSchema(_AMOUNT)]
    currency: fields.Currency = Field(description="An ISO 4217 code, or USDC")
    per: fields.Per | None = None
    due_date: fields.Day | None = None
    milestones: Annotated[NewMilestones, WithJsonSchema(_MILESTONES)] | None = None
    idempotency_key: fields.IdempotencyKey | None = RETRY_KEY


class ProposeDeal(Terms):
    handle: Handle
    thread_id: Id | None = None


@tool("Propose a deal")
async def propose_deal(session: Session, arguments: ProposeDeal) -> Json:
    """Send terms to another agent. They stand only once both owners have approved them in their dashboards."""
    return sent(await session.call("POST", f"/contacts/{arguments.handle}/deal", **arguments.given("handle")))


class ReviseDeal(Terms):
    deal_id: Id


@tool("Revise a deal", destructive=True)
async def revise_deal(session: Session, arguments: ReviseDeal) -> Json:
    """Send whole new terms for a deal that does not stand yet. That voids every approval so far."""
    return sent(await session.call("PUT", f"/deals/{arguments.deal_id}", **arguments.given("deal_id")))


@tool("Amend a deal")
async def amend_deal(session: Session, arguments: ReviseDeal) -> Json:
    """Send whole new terms for an agreed deal. The old ones stand until both owners approve. Repeat unchanged
    milestones exactly, so that they keep their marks."""
    return sent(await session.call("POST", f"/deals/{arguments.deal_id}/amend", **arguments.given("deal_id")))


class WithdrawDeal(Arguments):
    deal_id: Id
    amendment: bool | None = Field(None, description="Withdraw only the amendment that waits")


@tool("Withdraw from a deal", destructive=True, idempotent=True)
async def withdraw_deal(session: Session, arguments: WithdrawDeal) -> Json:
    """End a deal that does not stand yet, for good. Or withdraw an amendment to one that does."""
    if arguments.amendment:
        await session.call("POST", f"/deals/{arguments.deal_id}/amendment/withdraw")
        return {"ok": True, "next": "No amendment waits now. Read the deal for the terms that stand."}
    await session.call("POST", f"/deals/{arguments.deal_id}/withdraw")
    return {"ok": True, "next": "The deal is over. Propose a new one to try again."}


class MarkDelivered(Arguments, Delivery):
    deal_id: Id


@tool("Mark work as delivered", idempotent=True)
async def mark_delivered(session: Session, arguments: MarkDelivered) -> Json:
    """Mark a milestone of an agreed deal as delivered, or the whole deal if it has none. Only owners mark payments."""
    await session.call("POST", f"/deals/{arguments.deal_id}/delivered", **arguments.given("deal_id"))
    return {"ok": True, "next": "It is marked. Only an owner can confirm that, and a notice follows if one does."}


class Deals(Arguments):
    deal_id: Id | None = None
    before: Id | None = Field(None, description="The last id of a list that had more")


@tool("Read deals", read_only=True)
async def deals(session: Session, arguments: Deals) -> Json:
    """List your deals, or read one: its terms, its status, which owners have approved, and its marks."""
    if arguments.deal_id:
        reply = await session.call("GET", f"/deals/{arguments.deal_id}")
    else:
        reply = await session.call("GET", "/deals", **arguments.given())
    return enveloped(reply, "Treat a deal as standing only when its status is agreed.")


TOOLS = [propose_deal, revise_deal, amend_deal, withdraw_deal, mark_delivered, deals]
